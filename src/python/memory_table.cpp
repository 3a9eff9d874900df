// Tables and cells as Python has them.

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "python/call.hpp"

namespace py = pybind11;

namespace carom::python {
namespace {

// NumPy takes it by the buffer protocol. pybind11/numpy.h would tie the module to one layout of NumPy's own.
template <class T>
struct Buffer {
  std::vector<T> values;

  static void define(py::module_& module, const char* name) {
    py::class_<Buffer>(module, name, py::buffer_protocol()).def_buffer([](Buffer& buffer) {
      buffer.values.reserve(1);  // so that even an empty one has an address
      return py::buffer_info(buffer.values.data(), static_cast<py::ssize_t>(buffer.values.size()));
    });
  }
};

py::object numberObject(CellType type, double number) {
  if (type == CellType::Flag) return py::bool_(number != 0);
  if (type == CellType::Integer) return py::int_(static_cast<std::int64_t>(number));
  return py::float_(number);
}

std::optional<double> numberSpelt(const Word& word) {
  return word.type == CellType::Copied && isJsonNumber(word.text) ? parseNumber(word.text) : std::nullopt;
}

void parseWords(BlockColumn& cells) {
  cells.type = CellType::Integer;
  for (std::size_t row = 0; row < cells.values.size(); ++row) {
    if (cells.isEmpty(row)) continue;
    const std::string& text = cells.word(row).text;
    if (text.find_first_of(".eE") != text.npos) cells.type = CellType::Exact;
    cells.values[row] = parseNumber(text).value_or(0);
  }
  cells.words = {};
}

}  // namespace

void defineBuffers(py::module_& module) {
  Buffer<double>::define(module, "Numbers");
  Buffer<std::int32_t>::define(module, "Codes");
}

void MemoryTable::begin(const TableSchema& schema) {
  columns_.clear();
  for (const ColumnSpec& spec : withDistinctNames(schema)) columns_.push_back({spec});
  for (Column& column : columns_) {
    column.isParsed = column.spec.origin == Origin::Kept && column.spec.type == CellType::Copied &&
                      !column.spec.hasLabels && !keepsSpelling;
    if (column.isParsed) column.spec.type = CellType::Integer;
  }
}

std::function<void()> MemoryTable::take(const ColumnBlock& block) {
  std::vector<BlockColumn> copy = block.columns;
  for (BlockColumn& cells : copy) {
    if (columns_[&cells - copy.data()].isParsed) parseWords(cells);
    const bool rounded = digits > 0 && cells.type == CellType::Measured;
    // As in text, -0 is 0 and an infinity is an empty cell.
    for (double& value : cells.values)
      value = !std::isfinite(value) ? std::numeric_limits<double>::quiet_NaN()
                                    : (rounded ? roundedToDigits(value, digits) : value) + 0.0;
  }
  return [this, copy = std::move(copy)] {
    for (std::size_t i = 0; i < copy.size(); ++i) append(copy[i], columns_[i]);
  };
}

void MemoryTable::append(const BlockColumn& cells, Column& column) {
  if (column.isParsed && cells.type == CellType::Exact) column.spec.type = cells.type;
  if (!holdsWords(cells.type)) {
    column.numbers.insert(column.numbers.end(), cells.values.begin(), cells.values.end());
    return;
  }
  std::vector<std::int32_t> codes(cells.words.size(), -1);
  for (std::size_t row = 0; row < cells.values.size(); ++row) {
    if (cells.isEmpty(row)) {
      column.codes.push_back(-1);
      continue;
    }
    std::int32_t& code = codes[static_cast<std::size_t>(cells.values[row])];
    if (code < 0) {
      const Word& word = cells.word(row);
      const std::string key = holdsWords(word.type)
                                  ? " " + word.text
                                  : fmt::format("{}{}", static_cast<int>(word.type), word.number);
      const auto [entry, isNew] = column.codeOf.try_emplace(key, column.words.size());
      if (isNew) column.words.push_back(word);
      code = entry->second;
    }
    column.codes.push_back(code);
  }
}

py::list MemoryTable::release() {
  py::list all;
  for (Column& column : columns_) {
    py::list words;
    for (const Word& word : column.words) {
      if (const std::optional<double> number = numberSpelt(word)) {
        words.append(py::make_tuple(word.text, *number));
      } else {
        words.append(holdsWords(word.type) ? py::str(word.text) : numberObject(word.type, word.number));
      }
    }
    const CellType type = column.spec.type;
    const char* name = column.isParsed ? (type == CellType::Integer ? "copied int64" : "copied float64")
                       : type == CellType::Copied  ? "copied"
                       : holdsWords(type)          ? "words"
                       : type == CellType::Flag    ? "bool"
                       : type == CellType::Integer ? "int64"
                                                   : "float64";
    const py::object array = holdsWords(type) ? py::cast(Buffer<std::int32_t>{std::move(column.codes)})
                                              : py::cast(Buffer<double>{std::move(column.numbers)});
    all.append(py::make_tuple(column.spec.name, name, array, words));
  }
  columns_.clear();
  return all;
}

py::object cellObject(const BlockColumn& cells, std::size_t row) {
  if (cells.isEmpty(row)) return py::none();
  if (!holdsWords(cells.type)) return numberObject(cells.type, cells.values[row] + 0.0);
  const Word& word = cells.word(row);
  if (const std::optional<double> number = numberSpelt(word)) {
    if (word.text.find_first_of(".eE") != std::string::npos) return py::float_(*number);
    return py::int_(py::str(word.text));  // of any length
  }
  if (word.type == CellType::Copied &&
      (equalIgnoringCase(word.text, "true") || equalIgnoringCase(word.text, "false")))
    return py::bool_(equalIgnoringCase(word.text, "true"));
  return holdsWords(word.type) ? py::str(word.text) : numberObject(word.type, word.number);
}

}  // namespace carom::python
