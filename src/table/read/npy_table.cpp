// A structured NumPy array (numpy.lib.format), with the types that carom writes.

#include <algorithm>
#include <cstring>

#include "base/text/json.hpp"
#include "base/text/numbers.hpp"
#include "base/text/shortest_decimal.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "table/read/table_reader.hpp"
#include "table/read/table_source.hpp"

namespace carom {
namespace {

template <class Number>
Number numberAt(std::string_view bytes) {
  Number number{};
  std::memcpy(&number, bytes.data(), std::min(sizeof number, bytes.size()));
  return number;
}

class NpyTable final : public TableSource {
 public:
  NpyTable(NextPiece pieces, const std::string& name) : pieces_(std::move(pieces)) {
    label = name;
    const bool isFirstVersion = take(8)[6] == 1;
    const std::string header(take(numberAt<std::uint32_t>(take(isFirstVersion ? 2 : 4))));
    std::string_view rest = header;
    if (!isUtf8(rest) || !takeText(rest, "{'descr':") || !takeText(rest, "[")) refuse();
    for (; takeText(rest, "(") && headers.size() < kMaxTableColumns; takeText(rest, ",")) {
      headers.push_back(takeQuoted(rest));
      const std::string type = takeText(rest, ",") ? takeQuoted(rest) : "";
      const std::size_t letters = type.starts_with("<U") ? parseUnsigned(type.substr(2)).value_or(0) : 0;
      if (!takeText(rest, ")") || letters > kMaxJsonBytes ||
          (letters == 0 && type != "<f8" && type != "<i8" && type != "|b1"))
        refuse();
      fields_.push_back({type[1], rowBytes_, letters > 0 ? 4 * letters : type[1] == 'b' ? 1 : 8});
      rowBytes_ += fields_.back().size;
    }
    if (!takeText(rest, "], 'fortran_order': False, 'shape': (") || rest.find(",)") == rest.npos) refuse();
    const std::optional<std::uint64_t> rows = parseUnsigned(rest.substr(0, rest.find(",)")));
    if (!rows) refuse();
    rows_ = headers.empty() ? 0 : *rows;
    cells.resize(headers.size());
    line = 1;
  }

  bool next() override {
    if (rows_ == 0) return false;
    ++line;
    const std::size_t left = std::exchange(rows_, 0);  // nothing follows a row that is cut short
    const std::string_view row = take(rowBytes_);
    rows_ = left - 1;
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      if (unread.empty() || !unread[i])
        cells[i] = spell(fields_[i], row.substr(fields_[i].start, fields_[i].size));
    }
    return true;
  }

  std::size_t rowsAhead() const override {
    return std::min(rows_, rest_.size() / std::max<std::size_t>(rowBytes_, 1));
  }

 private:
  struct Field {
    char type;
    std::size_t start;  // bytes
    std::size_t size;
    std::string text{};  // of the cell in hand
    NumberText digits{};
  };

  [[noreturn]] void refuse() const {
    fail("expected a NumPy array as carom writes it, with named fields of float64, int64, bool or text");
  }

  static bool takeText(std::string_view& rest, std::string_view text) {
    rest = trimmed(rest);
    return rest.starts_with(text) && (rest.remove_prefix(text.size()), true);
  }

  // carom quotes a name as JSON does, and NumPy with apostrophes.
  std::string takeQuoted(std::string_view& rest) const {
    rest = trimmed(rest);
    std::size_t end = 1;
    while (end < rest.size() && rest[end] != rest[0]) end += rest[end] == '\\' ? 2 : 1;
    if (end >= rest.size() || (rest[0] != '"' && rest[0] != '\'')) refuse();
    const std::string_view quoted = std::exchange(rest, rest.substr(end + 1)).substr(0, end + 1);
    return quoted[0] == '"' ? parseJson(quoted, std::make_shared<const std::string>(label)).text
                            : std::string(quoted.substr(1, end - 1));
  }

  // It lasts until the next call.
  std::string_view take(std::size_t size) {
    if (rest_.size() >= size) return std::exchange(rest_, rest_.substr(size)).substr(0, size);
    for (joined_ = rest_; joined_.size() < size;) {
      if ((rest_ = pieces_()).empty()) fail("the array ends too soon; was the file cut short?");
      const std::string_view part = rest_.substr(0, size - joined_.size());
      joined_ += part;
      rest_.remove_prefix(part.size());
    }
    return joined_;
  }

  static std::string_view spell(Field& field, std::string_view bytes) {
    if (field.type == 'b') return bytes[0] != 0 ? "1" : "0";
    if (field.type == 'i') return field.text = std::to_string(numberAt<std::int64_t>(bytes));
    char* const digits = field.digits.letters.data();
    if (field.type == 'f') return {digits, writeReal(digits, numberAt<double>(bytes))};
    std::u32string letters(bytes.size() / 4, 0);
    std::memcpy(letters.data(), bytes.data(), bytes.size());
    return trimmed(field.text = fromUtf32(letters.c_str()));
  }

  NextPiece pieces_;
  std::string_view rest_;  // of the piece in hand
  std::string joined_;
  std::vector<Field> fields_;
  std::size_t rowBytes_ = 0;
  std::size_t rows_ = 0;  // still to come
};

}  // namespace

std::unique_ptr<TableSource> openNpyTable(NextPiece pieces, const std::string& label) {
  return std::make_unique<NpyTable>(std::move(pieces), label);
}

}  // namespace carom
