#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>

#include "tables/table_reader.hpp"
#include "tables/table_source.hpp"
#include "text/json.hpp"
#include "text/json_syntax.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/text.hpp"

namespace carom {
namespace {

constexpr std::size_t kMaxNameBytes = 1000;

// Rows of objects. Any row may bring a new column, so they are all walked once before the first is given out.
class ObjectTable : public TableSource {
 protected:
  void findColumns() {
    const int start = line;
    int first = 0;
    while (next()) first = first == 0 ? line : first;
    line = first == 0 ? start : first;
  }

  void beginRow() {
    for (const std::size_t column : given_) {
      cells[column] = {};
      isGiven_[column] = false;
    }
    given_.clear();
    if (!spelt_.empty()) spelt_.clear();
    path_.clear();
  }

  // False if the row has that column already.
  bool put(std::string_view name, std::string_view cell) {
    const std::size_t column = columnNamed(trimmed(name));
    if (isGiven_[column]) return false;
    isGiven_[column] = true;
    given_.push_back(column);
    cells[column] = cell;
    return true;
  }

  void putRow(const Value& row) {
    beginRow();
    if (row.type != Value::Type::Object)
      fail("expected a row, an object like {\"speed\": 7}, but found " + excerpt(formatJsonLine(row)));
    putItems(row);
  }

  [[noreturn]] void fail(std::string_view problem) const { failAt(label, line, problem); }

  std::string path_;  // of the list or object being walked, with a final dot

 private:
  std::size_t columnNamed(std::string_view name) {
    const std::size_t likely = given_.empty() ? 0 : given_.back() + 1;
    if (likely < headers.size() && headers[likely] == name) return likely;
    if (const auto known = columns_.find(name); known != columns_.end()) return known->second;
    if (headers.size() == kMaxTableColumns)
      fail(fmt::format("too many columns; the limit is {}", kMaxTableColumns));
    if (name.size() > kMaxNameBytes)
      fail(fmt::format("a column's name is over {} bytes long", kMaxNameBytes));
    columns_.emplace(name, headers.size());
    headers.emplace_back(name);
    cells.emplace_back();
    isGiven_.push_back(false);
    return headers.size() - 1;
  }

  void putItems(const Value& parent) {
    const std::size_t length = path_.size();
    for (std::size_t i = 0; i < parent.items.size(); ++i) {
      const Value& item = parent.items[i];
      path_ += parent.type == Value::Type::List ? std::to_string(i) : item.key;
      if (!item.items.empty()) {
        path_ += '.';
        putItems(item);
      } else if (!put(path_, spell(item))) {
        fail("this row gives " + excerpt(path_) + " twice");
      }
      path_.resize(length);
    }
  }

  std::string_view spell(const Value& item) {
    if (item.type == Value::Type::Null) return {};
    if (item.type == Value::Type::Text || !item.text.empty()) return trimmed(item.text);
    return spelt_.emplace_back(formatJsonLine(item));
  }

  std::map<std::string, std::size_t, std::less<>> columns_;
  std::vector<std::size_t> given_;
  std::vector<bool> isGiven_;
  std::deque<std::string> spelt_;
};

class ListTable final : public ObjectTable {
 public:
  explicit ListTable(const Value& list) : list_(list) {
    label = list.source ? *list.source : "";
    line = list.line;
    if (list.type != Value::Type::List) fail("expected a table: a list of objects, one for each row");
    findColumns();
    next_ = 0;
  }

  bool next() override {
    if (next_ == list_.items.size()) return false;
    line = list_.items[next_].line;
    putRow(list_.items[next_++]);
    return true;
  }

 private:
  const Value& list_;
  std::size_t next_ = 0;
};

// A JSON array of objects, or objects one after another. Ordinary rows are cut up in place, many times
// faster than parsing them. A row with an escape or a fault goes to the full parser, which has the last word.
class JsonTable final : public ObjectTable {
 public:
  JsonTable(std::string_view text, const std::string& name)
      : text_(text), source_(std::make_shared<const std::string>(name)) {
    label = name;
    rewind();
    findColumns();
    rewind();
  }

  bool next() override {
    if (!findRow()) return false;
    const std::size_t start = at_;
    beginRow();
    if (peek() == '{' && cutItems(1)) return true;
    at_ = endOfValue(start);
    row_ = parseJson(text_.substr(start, at_ - start), source_, line);
    putRow(row_);
    return true;
  }

 private:
  void rewind() {
    at_ = counted_ = 0;
    countedLine_ = 1;
    inArray_ = take('[');
    started_ = false;
  }

  char peek() {
    if (at_ < text_.size() && (text_[at_] <= ' ' || text_[at_] > '~' || text_[at_] == '/'))
      at_ = skipJsonBlanks(text_, at_);
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  bool take(char c) { return peek() == c ? (++at_, true) : false; }

  void countLines() {
    countedLine_ += countLineEnds(text_.substr(counted_, at_ - counted_));
    counted_ = at_;
    line = countedLine_;
  }

  bool findRow() {
    const bool separated = !started_ || take(',');
    started_ = true;
    const bool closed = inArray_ && take(']');
    if (closed) inArray_ = false;
    if (peek() == '\0' && !inArray_) return false;
    countLines();
    if (at_ == text_.size()) fail("the list of rows is never closed with ]; was the file cut short?");
    if (closed) fail("found " + excerpt(text_.substr(at_)) + " after the end of the list of rows");
    if (inArray_ && !separated)
      fail("expected a comma or ] after a row, but found " + excerpt(text_.substr(at_)));
    return true;
  }

  // Where the brackets opened at `at` balance. The parser judges what lies between.
  std::size_t endOfValue(std::size_t at) const {
    if (text_[at] != '{' && text_[at] != '[')
      return std::min(text_.find_first_of(",]\r\n", at + 1), text_.size());
    const std::string_view text = text_.substr(0, at + kMaxJsonBytes + 1);
    for (std::size_t depth = 0; at < text.size() && !text.substr(at).starts_with("/*");
         at = skipJsonBlanks(text, at)) {
      const char c = text[at];
      at = c == '"' ? skipJsonString(text, at) : at + 1;
      if (c == '{' || c == '[') ++depth;
      if ((c == '}' || c == ']') && --depth == 0) return at;
    }
    return text.size();
  }

  bool cutString(std::string_view& content) {
    if (!take('"')) return false;
    const std::size_t start = at_;
    while (at_ < text_.size() && text_[at_] != '"' && text_[at_] != '\\' && (text_[at_] & 0xE0) != 0) ++at_;
    content = text_.substr(start, at_ - start);
    return at_ < text_.size() && text_[at_++] == '"';
  }

  bool cutPlainValue(std::string_view& cell) {
    if (peek() == '"') return cutString(cell) && (cell = trimmed(cell), true);
    const std::size_t start = at_;
    const auto inWord = [](char c) {
      return isDigit(c) || (c >= 'a' && c <= 'z') || c == '.' || c == '-' || c == '+' || c == 'E';
    };
    while (at_ < text_.size() && inWord(text_[at_])) ++at_;
    cell = text_.substr(start, at_ - start);
    if (cell == "null") return cell = {}, true;
    return isJsonNumber(cell) || cell == "true" || cell == "false";
  }

  // Cuts up the list or object that opens here. False if it is anything but ordinary.
  bool cutItems(std::size_t depth) {
    const char closing = text_[at_++] == '[' ? ']' : '}';
    const std::size_t length = path_.size();
    for (std::size_t i = 0; depth < kMaxJsonDepth; ++i) {
      std::string_view key;
      std::string_view cell;
      if (closing == '}' && !(cutString(key) && take(':'))) return false;
      const bool nested = peek() == '{' || peek() == '[';
      if (nested || depth > 1) key = closing == ']' ? path_ += std::to_string(i) : path_ += key;
      if (nested) path_ += '.';
      if (!(nested ? cutItems(depth + 1) : cutPlainValue(cell) && put(key, cell))) return false;
      path_.resize(length);
      if (!take(',')) return take(closing);
    }
    return false;
  }

  std::string_view text_;
  std::shared_ptr<const std::string> source_;
  std::size_t at_ = 0;
  std::size_t counted_ = 0;
  int countedLine_ = 1;
  bool inArray_ = false;
  bool started_ = false;
  Value row_;
};

}  // namespace

bool looksLikeJsonTable(std::string_view text) {
  const std::size_t first = skipJsonBlanks(text, 0);
  if (!text.substr(first).starts_with('[')) return text.substr(first).starts_with('{');
  // A title or a column's name may start with a bracket too.
  const std::string_view second = text.substr(skipJsonBlanks(text, first + 1), 1);
  return second.empty() || second.find_first_of("{[]\"-0123456789") == 0;
}

std::unique_ptr<TableSource> openJsonTable(std::string_view text, const std::string& label) {
  return std::make_unique<JsonTable>(text, label);
}

std::unique_ptr<TableSource> openListTable(const Value& list) { return std::make_unique<ListTable>(list); }

}  // namespace carom
