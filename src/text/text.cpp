#include "text/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "support/error.hpp"
#include "text/byte_source.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace carom {
namespace {

constexpr std::size_t kChunkBytes = 1 << 16;

[[noreturn]] void failTooLarge(std::string_view label, std::size_t maxBytes) {
  failAt(label, 0, fmt::format("the file is too large; the limit is {} MiB", maxBytes >> 20));
}

// Text pasted from a Markdown page may keep its fence. The first line end stays, for the line numbers.
std::string_view unfenced(std::string_view text) {
  if (!text.starts_with("```")) return text;
  const std::string_view rest = text.substr(std::min(text.find_first_of("\r\n"), text.size()));
  return trimmed(rest).ends_with("```") ? rest.substr(0, rest.rfind("```")) : text;
}

}  // namespace

std::shared_ptr<const InputFile> loadFile(const std::string& path, std::size_t maxBytes) {
  ByteSource source(path);
  std::string bytes;
  bool more = source.append(bytes, kChunkBytes);
  if (more) std::ignore = Decoder(bytes, source.label()).isUtf16();  // refuses an endless device at once
  if (source.knownSize() > maxBytes) failTooLarge(source.label(), maxBytes);
  if (more) bytes.reserve(source.knownSize() + kChunkBytes);
  while (more && bytes.size() < maxBytes) more = source.append(bytes, kChunkBytes);
  std::string excess;
  if (bytes.size() > maxBytes || (more && source.append(excess, 1))) failTooLarge(source.label(), maxBytes);
  if (bytes.size() < kChunkBytes) bytes.shrink_to_fit();
  return std::make_shared<const InputFile>(source.label(), std::move(bytes));
}

Text::Text(const InputFile& file) : view_(file.bytes()) {
  Decoder decoder(view_, file.label());
  if (decoder.isUtf16() && view_.size() % 2 != 0)
    failAt(file.label(), 0, "this UTF-16 text ends in the middle of a character; was it cut short?");
  if (decoder.isUtf16() || !isUtf8(view_)) {
    converted_.reserve(decoder.isUtf16() ? view_.size() / 2 + 64 : view_.size() + view_.size() / 8);
    if (decoder.append(converted_, view_) < view_.size()) failTooLarge(file.label(), kMaxFileBytes);
    view_ = converted_;
  }
  // Converting a file twice doubles its mark, and DOS tools end a file with Ctrl-Z.
  while (view_.starts_with(kByteOrderMark)) view_.remove_prefix(kByteOrderMark.size());
  if (view_.ends_with('\x1A')) view_.remove_suffix(1);
  view_ = unfenced(view_);

  if (const std::size_t nul = view_.find('\0'); nul != std::string_view::npos) {
    failAt(file.label(), 1 + countLineEnds(view_.substr(0, nul)),
           "found a NUL byte, which text never holds; the file is binary or damaged");
  }
}

bool Lines::next() {
  if (rest_.empty()) return false;
  const auto end = std::find_if(rest_.begin(), rest_.end(), [](char c) { return c == '\n' || c == '\r'; });
  line_ = rest_.substr(0, end - rest_.begin());
  rest_.remove_prefix(line_.size());
  if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
  ++number_;
  return true;
}

int countLineEnds(std::string_view text) {
  int count = 0;
  char previous = 0;
  for (const char c : text) {
    count += c == '\r' || (c == '\n' && previous != '\r') ? 1 : 0;
    previous = c;
  }
  return count;
}

std::string placeOf(std::string_view label, long long line) {
  return line > 0 ? fmt::format("{}:{}", label, line) : std::string(label);
}

void failAt(std::string_view label, long long line, std::string_view problem) {
  throw InputError(fmt::format("{}: {}", placeOf(label, line), problem));
}

}  // namespace carom
