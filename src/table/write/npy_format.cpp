// A table as one structured array (numpy.lib.format). A shard's part is the plain array, and then, where
// NumPy does not look, lines of text: its layout, where that starts, and the label.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <mutex>
#include <optional>
#include <utility>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/text/json.hpp"
#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "base/text/text.hpp"
#include "base/text/utf8.hpp"
#include "table/write/spares.hpp"
#include "table/write/table_writer.hpp"

namespace carom {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::size_t kNumberLength = 32;  // a column of text and numbers has room for any number
constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();

constexpr std::uint64_t kMovedBytes = 1 << 20;

// Rows are packed, little-endian, with text as UTF-32. Each field can hold all that those before it can.
struct NpyField {
  enum Type { kBool, kInteger, kReal, kText };

  Type type = kBool;
  std::size_t length = 0;  // of text, in characters

  std::size_t bytes() const { return type == kBool ? 1 : type == kText ? 4 * length : 8; }
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the 0 of an ordering for a pointer
  auto operator<=>(const NpyField&) const = default;
};
using NpyFields = std::vector<NpyField>;

std::optional<double> numberOf(const Word& word) {
  if (!holdsWords(word.type)) return word.number + 0.0;
  if (word.type == CellType::Text || word.text.empty() || isLabel(word.text)) return std::nullopt;
  return parseNumber(word.text).value_or(0) + 0.0;
}

// Only the words that a row has count, since a filter may have taken the others' rows.
std::vector<bool> wordsInUse(const BlockColumn& column) {
  std::vector<bool> used(column.words.size());
  double above = kNoNumber;
  for (const double value : column.values) {
    if (std::exchange(above, value) != value && std::isfinite(value))
      used[static_cast<std::size_t>(value)] = true;
  }
  return used;
}

NpyField fieldFor(const BlockColumn& column, bool hasLabels) {
  if (column.type == CellType::Measured || column.type == CellType::Exact) return {NpyField::kReal};
  if (!holdsWords(column.type)) {
    const bool whole = std::ranges::all_of(column.values, [](double v) { return std::abs(v) < 1e18; });
    return {!whole ? NpyField::kReal : column.type == CellType::Flag ? NpyField::kBool : NpyField::kInteger};
  }
  // Lengths are powers of two, so that a file is seldom laid out anew.
  const bool plain = column.type == CellType::Text;
  NpyField field = plain || hasLabels ? NpyField{NpyField::kText, 4} : NpyField{NpyField::kReal};
  const std::vector<bool> used = wordsInUse(column);
  for (std::size_t i = 0; i < used.size(); ++i) {
    const std::string& text = column.words[i].text;
    if (!used[i] || (!hasLabels && numberOf(column.words[i])) || text.empty()) continue;
    field = std::max(field,
                     {NpyField::kText,
                      std::bit_ceil(std::max(toUtf32(text).size(), plain || hasLabels ? 1 : kNumberLength))});
  }
  return field;
}

template <class Stored, class Convert>
void packColumn(std::span<const double> values, char* out, std::size_t stride, Convert convert) {
#pragma GCC unroll 4
  for (const double value : values) {
    const Stored stored = convert(value);
    std::memcpy(out, &stored, sizeof stored);
    out += stride;
  }
}

void packNumbers(std::span<const double> values, NpyField::Type type, int digits, char* out,
                 std::size_t stride) {
  if (type == NpyField::kBool)
    return packColumn<bool>(values, out, stride, [](double value) { return value != 0; });
  if (type == NpyField::kInteger)
    return packColumn<std::int64_t>(values, out, stride,
                                    [](double value) { return static_cast<std::int64_t>(value); });
  // As in text, -0 is 0, and what is not finite is an empty cell.
  const auto plain = [](double value) { return std::isfinite(value) ? value + 0.0 : kNoNumber; };
  if (digits == 0) return packColumn<double>(values, out, stride, plain);
  packColumn<double>(values, out, stride,
                     [=](double value) { return plain(roundedToDigits(value, digits)); });
}

void packWords(const BlockColumn& column, const NpyField& field, int digits, char* out, std::size_t stride) {
  const std::size_t size = field.bytes();
  std::string packed((column.words.size() + 1) * size, '\0');  // the last is an empty cell
  for (std::size_t i = 0; i <= column.words.size(); ++i) {
    const Word word = i < column.words.size() ? column.words[i] : Word();
    double real = numberOf(word).value_or(kNoNumber);
    if (word.type == CellType::Measured && digits > 0) real = roundedToDigits(real, digits);
    const std::u32string text =
        field.type != NpyField::kText ? U"" : toUtf32(holdsWords(word.type) ? word.text : formatNumber(real));
    if (field.type == NpyField::kReal) std::memcpy(&packed[i * size], &real, size);
    std::memcpy(&packed[i * size], text.data(), std::min(size, 4 * text.size()));
  }
  for (const double value : column.values) {
    const std::size_t word = std::isfinite(value) ? static_cast<std::size_t>(value) : column.words.size();
    std::memcpy(out, &packed[word * size], size);
    out += stride;
  }
}

template <class Stored>
double storedAt(const char* in) {
  Stored stored;
  std::memcpy(&stored, in, sizeof stored);
  return static_cast<double>(stored);
}

std::size_t rowBytes(const NpyFields& fields) {
  std::size_t bytes = 0;
  for (const NpyField& field : fields) bytes += field.bytes();
  return bytes;
}

// The narrowest that hold the block's cells.
NpyFields fieldsFor(const ColumnBlock& block, const TableSchema& schema) {
  NpyFields fields(block.columns.size());
  for (std::size_t i = 0; i < fields.size(); ++i) fields[i] = fieldFor(block.columns[i], schema[i].hasLabels);
  return fields;
}

// The result does not depend on the order in which blocks widen them.
NpyFields widened(NpyFields fields, const NpyFields& others) {
  for (std::size_t i = 0; i < fields.size(); ++i) fields[i] = std::max(fields[i], others[i]);
  return fields;
}

// The fields must hold the block. Measured values are rounded to `digits`, unless that is 0.
void packRows(const ColumnBlock& block, const NpyFields& fields, int digits, char* out) {
  const std::size_t stride = rowBytes(fields);
  constexpr std::size_t kRowsInCache = 64;
  for (std::size_t first = 0; first < block.rows(); first += kRowsInCache) {
    char* at = out + first * stride;
    for (std::size_t i = 0; i < fields.size(); at += fields[i++].bytes()) {
      const BlockColumn& column = block.columns[i];
      if (!holdsWords(column.type)) {
        packNumbers(std::span(column.values).subspan(first, std::min(kRowsInCache, block.rows() - first)),
                    fields[i].type, column.type == CellType::Measured ? digits : 0, at, stride);
      } else if (first == 0) {
        packWords(column, fields[i], digits, at, stride);
      }
    }
  }
}

// Replaces the cells of `block` with those of whole rows.
void unpackRows(std::string_view rows, const NpyFields& fields, ColumnBlock& block) {
  block.clear();
  for (const char* in = rows.data(); in < rows.data() + rows.size();) {
    for (std::size_t i = 0; i < fields.size(); in += fields[i++].bytes()) {
      BlockColumn& column = block.columns[i];
      if (fields[i].type == NpyField::kText) {
        std::u32string text(fields[i].length, 0);
        std::memcpy(text.data(), in, fields[i].bytes());
        column.add(fromUtf32(text.c_str()));
        continue;
      }
      const double number = fields[i].type == NpyField::kBool      ? *in != 0
                            : fields[i].type == NpyField::kInteger ? storedAt<std::int64_t>(in)
                                                                   : storedAt<double>(in);
      holdsWords(column.type) && std::isfinite(number) ? column.add(Word{CellType::Exact, "", number})
                                                       : column.add(number);
    }
  }
}

// Each field is as narrow as its cells allow, so the rows are laid out anew whenever one needs more room.
// What cannot seek gets the file at the end.
class NpyWriter final : public TableWriter {
 public:
  explicit NpyWriter(const NewTable& table)
      : file_(table.file), schema_(table.schema), digits_(table.layout.digits), label_(table.label) {
    if (!file_.isSeekable()) store_ = &scratch_.emplace(OutputFile::Scratch());
    widest_ = fields_ = fieldsFor(ColumnBlock(schema_), schema_);
    start_ = header(true).size();
  }

  std::function<void()> take(const ColumnBlock& block) override {
    NpyFields fields = fieldsFor(block, schema_);
    {
      const std::lock_guard lock(mutex_);
      fields = widest_ = widened(fields, widest_);
    }
    const std::size_t size = block.rows() * rowBytes(fields);
    const std::shared_ptr<std::string> rows = packed_.borrow();
    if (rows->size() < size) rows->resize(size);
    packRows(block, fields, digits_, rows->data());
    return [this, rows, size, fields] { append({rows->data(), size}, fields); };
  }

  void finish() override {
    store_->writeAt(0, header(false));
    const std::uint64_t end = start_ + rows_ * rowBytes(fields_);
    Digest digest;
    for (std::uint64_t at = 0; (scratch_ || label_) && at < end; at += kMovedBytes) {
      const std::string piece = store_->readAt(at, std::min(kMovedBytes, end - at));
      if (label_) digest.add(piece);
      if (scratch_) file_.write(piece);
    }
    if (label_) {
      std::string trailer = layout() + fmt::format("\nlayout={}\n", end);
      trailer += label_(schema_, digest.add(trailer).value()) + "\n";
      scratch_ ? file_.write(trailer) : file_.writeAt(end, trailer);
    }
    file_.flush();
  }

 private:
  std::string layout() const {
    std::string text = fmt::format("{} {}", start_, rows_);
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      text += fmt::format("\n{} {} {} ", static_cast<int>(schema_[i].type), static_cast<int>(fields_[i].type),
                          fields_[i].length);
      appendJsonString(text, schema_[i].name);
    }
    return text;
  }

  // Its length is that of the longest that these columns could have. It wastes no blank, since numpy.load()
  // takes at most 10,000 bytes by default.
  std::string header(bool longest) const {
    std::string text = "{'descr': [";
    for (std::size_t i = 0; i < schema_.size(); ++i) {
      constexpr std::array kTypes{"|b1", "<i8", "<f8", "<U"};
      const NpyField field =
          longest && holdsWords(schema_[i].type) ? NpyField{NpyField::kText, kMaxFileBytes} : fields_[i];
      appendJsonString(text += i > 0 ? ",(" : "(", schema_[i].name);
      text +=
          fmt::format(",'{}{}')", kTypes[field.type], field.length > 0 ? std::to_string(field.length) : "");
    }
    text += fmt::format("], 'fortran_order': False, 'shape': ({},)}}", longest ? UINT64_MAX : rows_);

    // Version 3 allows names in UTF-8, and a longer header.
    const std::size_t size = longest ? (text.size() + 13 + 63) / 64 * 64 : start_;
    const bool simple = size <= UINT16_MAX && std::ranges::none_of(text, [](char c) { return c & 0x80; });
    std::string opening = std::string(kNpySignature) + (simple ? '\1' : '\3') + '\0';
    const std::size_t length = size - (simple ? 10 : 12);
    for (int byte = 0; byte < (simple ? 2 : 4); ++byte) opening += static_cast<char>(length >> 8 * byte);
    text.resize(length - 1, ' ');
    return opening + text + '\n';
  }

  std::string repacked(std::string_view rows, const NpyFields& from, const NpyFields& to) const {
    ColumnBlock block(schema_);
    unpackRows(rows, from, block);
    std::string packed(block.rows() * rowBytes(to), '\0');
    packRows(block, to, 0, packed.data());
    return packed;
  }

  void append(std::string_view rows, const NpyFields& fields) {
    const NpyFields wide = widened(fields, fields_);
    const std::size_t stride = rowBytes(wide);
    // Rows only grow, so from the last to the first none is overwritten before it is read.
    for (std::uint64_t end = wide == fields_ ? 0 : rows_; end > 0;) {
      const std::uint64_t count = std::min<std::uint64_t>(end, kMovedBytes / stride + 1);
      end -= count;
      const std::string old = store_->readAt(start_ + end * rowBytes(fields_), count * rowBytes(fields_));
      store_->writeAt(start_ + end * stride, repacked(old, fields_, wide));
    }
    fields_ = wide;
    const std::uint64_t offset = start_ + rows_ * stride;
    wide == fields ? store_->writeAt(offset, rows) : store_->writeAt(offset, repacked(rows, fields, wide));
    rows_ += rows.size() / rowBytes(fields);
  }

  OutputFile& file_;
  std::optional<OutputFile> scratch_;
  OutputFile* store_ = &file_;
  TableSchema schema_;
  int digits_;
  Labeller label_;
  std::uint64_t start_ = 0;  // of the rows in the file
  std::uint64_t rows_ = 0;
  NpyFields fields_;  // of the rows in the file
  std::mutex mutex_;
  NpyFields widest_;  // that any thread has met
  Spares<std::string> packed_;
};

void requireSound(bool sound) {
  if (!sound) throw BadValue("", "damaged part");
}

class NpyPartReader final : public PartReader {
 public:
  explicit NpyPartReader(const OpenPart& part) : file_(part.file) {
    std::string_view tail = part.tail;
    const auto takeNumber = [](std::string_view& words, std::uint64_t most) {
      const auto number = parseUnsigned(takeWord(words));
      requireSound(number && *number <= most);
      return number.value_or(0);
    };
    const std::size_t mark = tail.rfind("\nlayout=");
    requireSound(mark != tail.npos);
    const std::uint64_t labelAt = file_.status().size - (tail.size() - part.labelAt);
    tail.remove_prefix(mark + 8);
    const std::uint64_t end = takeNumber(tail, labelAt);
    requireSound(labelAt - end <= kMaxJsonBytes);
    Digest digest;
    for (std::uint64_t at = 0; at < end; at += kMovedBytes) digest.add(read(std::min(kMovedBytes, end - at)));
    const std::string layout = read(labelAt - end);
    requireSound(digest.add(layout).value() == part.digest);

    std::vector<std::string_view> lines = splitText(layout, '\n');
    const std::uint64_t start = takeNumber(lines[0], end);
    rowsLeft_ = takeNumber(lines[0], end);
    for (std::size_t i = 1; i + 2 < lines.size(); ++i) {
      const auto type = static_cast<CellType>(takeNumber(lines[i], static_cast<int>(CellType::Mixed)));
      const auto stored = static_cast<NpyField::Type>(takeNumber(lines[i], NpyField::kText));
      requireSound(holdsWords(type) || stored != NpyField::kText);
      fields_.push_back({stored, takeNumber(lines[i], kMaxJsonBytes)});
      schema.push_back({parseJson(lines[i], nullptr).text, type, Origin::Own,
                        type == CellType::Copied && stored == NpyField::kText});
    }
    const std::size_t stride = rowBytes(fields_);
    requireSound(stride > 0 && (end - start) / stride == rowsLeft_);
    file_.seek(start);
  }

  bool next(ColumnBlock& block) override {
    const std::uint64_t count = std::min(rowsLeft_, kMovedBytes / rowBytes(fields_) + 1);
    rowsLeft_ -= count;
    unpackRows(read(count * rowBytes(fields_)), fields_, block);
    return count > 0;
  }

 private:
  std::string read(std::uint64_t size) {
    std::string bytes(size, '\0');
    requireSound(file_.read(bytes.data(), bytes.size()) == size);
    return bytes;
  }

  const os::File& file_;
  NpyFields fields_;
  std::uint64_t rowsLeft_ = 0;
};

}  // namespace

TableFormat npyFormat() {
  return {.name = "npy",
          .signature = kNpySignature,
          .typesColumns = true,
          .writer = [](const NewTable& table) -> std::unique_ptr<TableWriter> {
            return std::make_unique<NpyWriter>(table);
          },
          .reader = [](const OpenPart& part) -> std::unique_ptr<PartReader> {
            return std::make_unique<NpyPartReader>(part);
          }};
}

}  // namespace carom
