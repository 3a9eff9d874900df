#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "base/text/json.hpp"
#include "base/text/strings.hpp"
#include "base/text/text.hpp"

namespace carom {
namespace {

using Json = nlohmann::json;

// An iterator that lets its owner see how far the parser has read.
struct Tracer {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  const char** furthest;

  reference operator*() const { return *at; }
  Tracer& operator++() {
    *furthest = ++at;
    return *this;
  }
  bool operator==(const Tracer& other) const { return at == other.at; }
};

// The position after the string that opens at `at`, or the end of its line if it is never closed.
std::size_t skipJsonString(std::string_view text, std::size_t at) {
  for (++at; at < text.size() && text[at] != '\n' && text[at] != '\r'; ++at) {
    if (text[at] == '"') return at + 1;
    if (text[at] == '\\') ++at;
  }
  return std::min(at, text.size());
}

// What was probably meant, given the text from the token at fault and the parser's own complaint.
std::string_view hint(std::string_view token, std::string_view complaint) {
  const auto says = [complaint](std::string_view part) { return complaint.find(part) != complaint.npos; };
  if (says("after backslash") || says("'\\u' must")) return "write a backslash as \\\\, or use / in a path";
  if (says("must be escaped")) return "is a closing quote missing?";
  if (says("end of input") && token.empty()) return "is a closing bracket missing, or the file cut short?";
  if (token.starts_with('\'') || token.starts_with("“") || token.starts_with("”") || token.starts_with("„"))
    return "text goes in straight double quotes";
  if (token.starts_with('#')) return "a comment starts with //";
  if (token.starts_with('.') || token.starts_with('+') || token.starts_with("−") || says("invalid number"))
    return "numbers are written like 7, -0.5 or 1e-3";
  if (token.starts_with("NaN") || token.starts_with("Inf")) return "numbers must be finite";
  if (says("expected string literal")) return "a key goes in double quotes, and decimals take a point";
  if (says("expected '}'") || says("expected ']'")) return "is a comma or a closing bracket missing?";
  if (says("invalid literal")) return "text goes in double quotes; true, false and null are in lower case";
  return "";
}

class Builder final : public nlohmann::json_sax<Json> {
 public:
  Builder(std::string_view text, std::shared_ptr<const std::string> source, int firstLine)
      : text_(text), source_(std::move(source)), firstLine_(firstLine), line_(firstLine) {}

  std::size_t size() const { return text_.size(); }

  Value build(bool firstOnly) {
    text_ = text_.substr(0, kMaxJsonBytes + 1);
    makeStrict(firstOnly);
    if (text_.size() > kMaxJsonBytes)
      fail(0, fmt::format("the JSON text is too large; the limit is {} MiB", kMaxJsonBytes >> 20));
    if (trimmed(strict_).empty()) fail(0, "this is empty; expected JSON");
    read_ = strict_.data();
    Json::sax_parse(Tracer{read_, &read_}, Tracer{read_ + strict_.size(), &read_}, this);
    return std::move(root_);
  }

  bool null() override { return add(Value::Type::Null), true; }
  bool boolean(bool flag) override { return add(Value::Type::Flag).flag = flag, true; }
  bool number_integer(std::int64_t n) override { return addNumber(n == 0 ? "-0" : std::to_string(n), n); }
  bool number_unsigned(std::uint64_t n) override { return addNumber(std::to_string(n), n); }
  bool number_float(double n, const std::string& spelling) override { return addNumber(spelling, n); }
  bool string(std::string& text) override { return add(Value::Type::Text).text = checked(text), true; }
  bool binary(Json::binary_t&) override { return false; }
  bool start_object(std::size_t) override { return open(Value::Type::Object); }
  bool start_array(std::size_t) override { return open(Value::Type::List); }
  bool end_array() override { return open_.pop_back(), true; }

  bool key(std::string& key) override {
    Value& member = open_.back()->items.emplace_back();
    member.key = checked(key);
    member.line = currentLine();
    return true;
  }

  bool end_object() override {
    refuseDuplicates(*open_.back());
    return end_array();
  }

  bool parse_error(std::size_t, const std::string& token, const Json::exception& error) override {
    constexpr int kOverflow = 406;
    requireUtf8(strict_, source_ ? *source_ : "", firstLine_);
    if (error.id == kOverflow) fail(currentLine(), "the number " + excerpt(token) + " is too large");
    std::string complaint = error.what();
    complaint.erase(0, complaint.find(" - ") + 3);
    const std::string lastRead = "; last read: '" + token + "'";
    if (const std::size_t at = complaint.find(lastRead); at != complaint.npos)
      complaint.erase(at, lastRead.size());

    const bool atEnd = complaint.starts_with("unexpected end of input");
    const std::size_t at = atEnd ? strict_.find_last_not_of(" \r\n") : lastPosition();
    const std::string_view advice = hint(atEnd ? "" : text_.substr(at), complaint);
    fail(lineAt(at), fmt::format("not valid JSON near `{}`: {}{}{}", around(at), complaint,
                                 advice.empty() ? "" : "; ", advice));
  }

 private:
  // Copies the text, or its first list or object, with blanks for comments and trailing commas.
  void makeStrict(bool firstOnly) {
    std::size_t comma = text_.npos;  // the last token, if it is a comma after a value
    std::vector<std::pair<std::size_t, std::size_t>> blanks;
    char previous = '[';
    for (std::size_t at = 0, depth = 0; at < text_.size();) {
      const char c = text_[at];
      if (isDigit(c)) {  // most of a table, and none of the cases below
        while (at < text_.size() && isDigit(text_[at])) ++at;
        comma = text_.npos;
        previous = c;
        continue;
      }
      if (const std::size_t end = skipJsonBlanks(text_, at); end > at) {
        if (c != ' ' || end > at + 1) blanks.emplace_back(at, end);
        at = end;
        continue;
      }
      if (c == '\0') fail(lineAt(at), "found a NUL byte, which JSON never holds");
      if (text_.substr(at).starts_with("/*")) fail(lineAt(at), "this /* comment is never closed");
      const bool opens = c == '[' || c == '{';
      const bool closes = c == ']' || c == '}';
      if (closes && comma != text_.npos) blanks.emplace_back(comma, comma + 1);
      comma = c == ',' && previous != '[' && previous != '{' ? at : text_.npos;
      if ((c == ',' || opens) && ++values_ > kMaxJsonValues)
        fail(0, fmt::format("too many values; the limit is {}. Keep a long table in its own file",
                            kMaxJsonValues));
      previous = c;
      at = c == '"' ? skipJsonString(text_, at) : at + 1;
      depth += opens ? 1 : 0;
      if (closes && --depth == 0 && firstOnly) text_ = text_.substr(0, at);
    }
    strict_ = text_;
    const auto inLine = [](char c) { return c != '\n' && c != '\r'; };
    for (const auto& [from, to] : blanks) std::replace_if(&strict_[from], &strict_[to], inLine, ' ');
  }

  Value& add(Value::Type type) {
    Value* parent = open_.empty() ? nullptr : open_.back();
    const bool member = parent != nullptr && parent->type == Value::Type::Object;
    Value& value = member ? parent->items.back() : parent != nullptr ? parent->items.emplace_back() : root_;
    value.type = type;
    value.source = source_;
    if (!member) value.line = currentLine();
    return value;
  }

  bool addNumber(std::string spelling, double number) {
    Value& value = add(Value::Type::Number);
    value.text = std::move(spelling);
    std::replace(value.text.begin(), value.text.end(), ',', '.');  // the parser puts in the locale's mark
    value.number = number;
    return true;
  }

  bool open(Value::Type type) {
    if (open_.size() == kMaxJsonDepth)
      fail(currentLine(), fmt::format("nested too deeply; the limit is {} levels", kMaxJsonDepth));
    open_.push_back(&add(type));
    if (open_.size() == 1) root_.items.reserve(std::min<std::size_t>(values_, 64));  // a row of a table
    return true;
  }

  const std::string& checked(const std::string& text) {
    if (text.find('\0') != text.npos)
      fail(currentLine(), "the text " + excerpt(text) + " holds a NUL character");
    return text;
  }

  void refuseDuplicates(const Value& object) const {
    std::vector<std::pair<std::string_view, int>> keys;
    keys.reserve(object.items.size());
    for (const Value& member : object.items) keys.emplace_back(member.key, member.line);
    std::sort(keys.begin(), keys.end());
    for (std::size_t i = 1; i < keys.size(); ++i) {
      if (keys[i].first != keys[i - 1].first) continue;
      const std::string first =
          firstLine_ > 0 ? fmt::format(", first given on line {}", keys[i - 1].second) : "";
      fail(keys[i].second, "duplicate key " + excerpt(keys[i].first) + first);
    }
  }

  std::size_t lastPosition() const { return std::max<std::size_t>(read_ - strict_.data(), 1) - 1; }

  // The parser reads one character past a number, which may end the line, so the last one is not counted.
  int currentLine() {
    if (firstLine_ == 0) return 0;
    const std::size_t end = lastPosition();
    line_ += countLineEnds(text_.substr(counted_, end - counted_));
    if (end > counted_ && counted_ > 0 && text_.substr(counted_ - 1, 2) == "\r\n") --line_;
    counted_ = end;
    return line_;
  }

  int lineAt(std::size_t at) const {
    return firstLine_ == 0 ? 0 : firstLine_ + countLineEnds(text_.substr(0, at));
  }

  // The part of its line that surrounds a position, in whole characters and with no control codes.
  std::string around(std::size_t at) const {
    const auto endsLine = [this](std::size_t i) { return text_[i] == '\n' || text_[i] == '\r'; };
    const auto continues = [this](std::size_t i) { return (text_[i] & 0xC0) == 0x80; };
    std::size_t from = at;
    std::size_t to = at;
    while (from > 0 && !endsLine(from - 1) && (at - from < 30 || (at - from < 34 && continues(from)))) --from;
    while (to < text_.size() && !endsLine(to) && (to - at < 20 || (to - at < 24 && continues(to)))) ++to;
    std::string part(trimmed(text_.substr(from, to - from)));
    std::replace_if(
        part.begin(), part.end(), [](unsigned char c) { return c < ' '; }, ' ');
    return part;
  }

  [[noreturn]] void fail(int line, std::string_view problem) const {
    failAt(source_ ? *source_ : "", line, problem);
  }

  std::string_view text_;
  std::string strict_;
  std::shared_ptr<const std::string> source_;
  int firstLine_;
  int line_;
  std::size_t values_ = 1;
  std::size_t counted_ = 0;
  const char* read_ = nullptr;
  Value root_;
  std::vector<Value*> open_;
};

}  // namespace

std::size_t skipJsonBlanks(std::string_view text, std::size_t at) {
  while (at < text.size() && (text[at] <= ' ' || text[at] > '~' || text[at] == '/')) {
    const std::string_view rest = text.substr(at);
    std::size_t size = leadingBlank(rest);
    if (rest.starts_with("//")) size = std::min(rest.find_first_of("\r\n"), rest.size());
    if (rest.starts_with("/*") && rest.find("*/", 2) != rest.npos) size = rest.find("*/", 2) + 2;
    if (size == 0) break;
    at += size;
  }
  return at;
}

Value takeJson(std::string_view& text, const std::shared_ptr<const std::string>& source, int firstLine) {
  Builder builder(text, source, firstLine);
  Value value = builder.build(true);
  text.remove_prefix(builder.size());
  return value;
}

Value parseJson(std::string_view text, const std::shared_ptr<const std::string>& source, int firstLine) {
  return Builder(text, source, firstLine).build(false);
}

Value readJson(const InputFile& file) {
  const Text text(file, Text::Comments::Own);
  return parseJson(text.view(), std::make_shared<const std::string>(file.label()), 1);
}

}  // namespace carom
