#include "api/table.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "tables/table_reader.hpp"
#include "text/strings.hpp"
#include "text/text.hpp"

namespace carom {
namespace {

constexpr std::size_t kCellsInBlock = 1 << 11;  // few enough that their words stay in the cache

TableSchema schemaOfTable(const TableReader& table) {
  TableSchema schema;
  std::set<std::string> taken;
  for (const TableColumn& column : table.columns()) {
    const bool unitBelow = column.header == column.name && !column.unit.empty();
    const std::string name = unitBelow ? fmt::format("{} ({})", column.name, column.unit) : column.header;
    schema.push_back({name, CellType::Copied});
    for (int i = 1; !taken.insert(lowered(schema.back().name)).second; ++i)
      schema.back().name = fmt::format("{}.{}", name, i);
  }
  return schema;
}

}  // namespace

Flags flagsOf(TableRequest& request) {
  const Flags style = styleFlags(request.style);
  return {fileFlag("-o,--output", "The clean table (default: stdout)", request.output.path), style[0],
          style[1]};
}

void rewriteTable(const TableRequest& request, Listener& listener) {
  const auto file = loadFile(request.input);
  TableReader table(*file);
  if (table.columns().empty()) failAt(file->label(), 0, "the table is empty; expected columns and rows");
  Outputs outputs;
  outputs.protect("the table", request.input);
  TableSink* sink = outputs.table("-o", request.output, request.style);
  const TableSchema schema = schemaOfTable(table);
  sink->begin(schema);
  ColumnBlock block(schema);
  while (table.next()) {
    for (std::size_t i = 0; i < schema.size(); ++i) {
      // Most cells are numbers that differ, so a search for an equal word would be wasted.
      Word cell{CellType::Copied, table.cleanText(i)};
      cell.text.empty() ? block.columns[i].addEmpty() : block.columns[i].add(std::move(cell));
    }
    if (block.rows() * schema.size() < kCellsInBlock) continue;
    sink->write(block);
    block.clear();
  }
  sink->write(block);
  outputs.commit();
  for (const std::string& note : table.notes()) listener.note(note);
}

}  // namespace carom
