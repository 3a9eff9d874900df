// carom table: any table that carom reads, written clean.

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "base/text/text.hpp"
#include "commands/commands.hpp"
#include "table/read/table_reader.hpp"

namespace carom {
namespace {

constexpr std::size_t kCellsInBlock = 1 << 11;  // few enough that their words stay in the cache

TableSchema schemaOfTable(const TableReader& table) {
  TableSchema schema;
  for (const TableColumn& column : table.columns()) {
    const bool unitBelow = column.header == column.name && !column.unit.empty();
    schema.push_back(
        {unitBelow ? fmt::format("{} ({})", column.name, column.unit) : column.header, CellType::Copied});
  }
  return withDistinctNames(schema);
}

std::vector<std::size_t> chosenPlaces(const TableReader& table, const std::vector<std::string>& words) {
  const std::vector<std::string> headers = namesOf(schemaOfTable(table));
  std::vector<std::size_t> places(words.empty() ? headers.size() : 0);
  std::iota(places.begin(), places.end(), 0);
  for (const std::string& word : words) {
    for (const std::string& name :
         std::ranges::count(headers, word) > 0 ? std::vector{word} : namesFlag("--columns", word)) {
      std::size_t place = std::ranges::find(headers, name) - headers.begin();
      for (std::size_t i = 0; place == headers.size() && i < headers.size(); ++i)
        place = equalIgnoringCase(table.columns()[i].name, name) ? i : place;
      if (place == headers.size())
        failAt(table.label(), 0,
               fmt::format("--columns: there is no {}; {}", excerpt(name), suggestion(name, headers)));
      places.push_back(place);
    }
  }
  return places;
}

// An array has one type for a whole column. Each is taken for numbers until a label shows otherwise, which
// changes its type in `schema`. If rows had been written by then, this gives false and nothing is kept.
bool copyRows(const TableRequest& request, TableReader& table, const std::vector<std::size_t>& places,
              TableSchema& schema) {
  Outputs outputs;
  outputs.protect("the table", request.input);
  TableSink* sink = outputs.table("-o", request.output, request.style);
  table.readOnly(places);
  ColumnBlock block(schema);
  bool begun = false;
  bool sound = true;
  const auto passOn = [&] {
    if (sound && !std::exchange(begun, true)) sink->begin(schema);
    if (sound) sink->write(block);
    block.clear();
  };
  std::uint64_t last = request.head;
  for (std::uint64_t row = 0; row < last && table.next(); ++row) {
    for (std::size_t i = 0; i < schema.size(); ++i) {
      BlockColumn& column = block.columns[i];
      std::string text = table.cleanText(places[i]);
      if (column.type == CellType::Exact && isLabel(text)) {
        schema[i].type = column.type = CellType::Copied;
        schema[i].hasLabels = true;
        sound &= row == 0;
        if (!sound) last = std::min(last, 2 * row + kCellsInBlock);  // other labels mostly show by then
      }
      if (text.empty()) {
        column.addEmpty();
      } else if (column.type == CellType::Exact) {
        column.add(parseNumber(text).value_or(0));
      } else {
        // Numbers mostly differ, so a search for an equal word would be wasted.
        isDigit(text.back()) ? column.add(Word{CellType::Copied, std::move(text)}) : column.add(text);
      }
    }
    if (block.rows() * schema.size() >= kCellsInBlock) passOn();
  }
  passOn();
  if (sound) outputs.commit();
  return sound;
}

}  // namespace

Flags flagsOf(TableRequest& request) {
  const Flags style = styleFlags(request.style);
  return {fileFlag("-o,--output", "The clean table (default: stdout)", request.output.path),
          {"--columns", "A,B", "Only these columns, in this order", appendTo(request.columns)},
          countFlag("--head", "Only the first N rows", request.head, 0, UINT64_MAX),
          style[0],
          style[1]};
}

void rewriteTable(const TableRequest& request, Listener& listener) {
  TableReader table(request.input);
  if (table.columns().empty()) failAt(table.label(), 0, "the table is empty; expected columns and rows");
  const std::vector<std::size_t> places = chosenPlaces(table, request.columns);
  const TableSchema all = schemaOfTable(table);
  TableSchema schema;
  for (const std::size_t place : places) {
    schema.push_back(all[place]);
    if (tableFormatOf(request.output.path, *request.style.format).typesColumns)
      schema.back().type = CellType::Exact;
    if (!request.columns.empty()) schema.back().rank = ColumnSpec::Rank::Always;
  }
  while (!copyRows(request, table, places, schema)) table.rewind();
  for (const std::string& note : table.notes()) listener.note(note);
}

}  // namespace carom
