#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "base/digest.hpp"
#include "base/text/content_digest.hpp"
#include "base/text/json.hpp"
#include "base/text/numbers.hpp"
#include "batch/scenario/writer.hpp"
#include "commands/shards/shards.hpp"

namespace carom {
namespace {

std::uint64_t wholeIn(std::string_view text, int base = 10) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

template <class T>
void addNumbers(Digest& digest, const std::vector<T>& numbers) {
  digest.add({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)});
}

void addAxis(Digest& digest, const Axis& axis) {
  digest.add(fmt::format("axis {}\n", axis.size));
  for (const Variable& variable : axis.variables) {
    digest.add(variable.path + "\n");
    addNumbers(digest, variable.numbers);
    addNumbers(digest, variable.choices);
    for (const Value& value : variable.values) digest.add(formatJsonLine(value) + "\n");
    if (!variable.range) continue;
    addNumbers(digest, std::vector{variable.number(0), variable.number(axis.size / 2),
                                   variable.number(axis.size - 1)});
  }
  for (const KeptColumn& kept : axis.kept) {
    digest.add(kept.name + "\n").add(kept.texts);
    addNumbers(digest, kept.ends);
  }
}

}  // namespace

Labeller labellerOf(PartLabel label, const TableFormat& format, int digits) {
  label.format = &format;
  label.digits = digits;
  return [label](const TableSchema& schema, std::uint64_t rows) {
    // Groups are matched by their spelling, which follows from the types.
    Digest batch;
    batch.add(fmt::format("{} {}", label.batch, joinText(namesOf(schema))));
    for (const ColumnSpec& column : schema) batch.add(fmt::format(" {}", static_cast<int>(column.type)));
    PartLabel whole = label;
    whole.batch = batch.value();
    whole.rows = rows;
    return whole.text();
  };
}

std::string PartLabel::text() const {
  return fmt::format(
      "part={}/{} table={} format={} kind={} digits={} in_order={:d} batch={:016x} rows={:016x}", shard.index,
      shard.count, table, format->name, kind, digits, inOrder, batch, rows);
}

std::optional<PartLabel> findLabel(std::string_view tail) {
  const std::size_t start = tail.rfind(kLabelStart);
  if (start == std::string_view::npos) return std::nullopt;
  tail.remove_prefix(start);
  const std::string_view text = tail.substr(0, tail.find_first_of("\"\r\n"));
  std::map<std::string_view, std::string_view> fields;
  for (const std::string_view field : splitText(text, ' ')) {
    const std::vector<std::string_view> sides = splitText(field, '=');
    fields[sides.front()] = sides.back();
  }
  const std::vector<std::string_view> shard = splitText(fields["part"], '/');
  PartLabel label{{wholeIn(shard.front()), wholeIn(shard.back())},
                  std::string(fields["table"]),
                  tableFormatNamed(fields["format"]),
                  std::string(fields["kind"]),
                  static_cast<int>(std::min<std::uint64_t>(wholeIn(fields["digits"]), kMaxDigits)),
                  fields["in_order"] == "1",
                  wholeIn(fields["batch"], 16),
                  wholeIn(fields["rows"], 16)};
  const bool sound = label.format && label.shard.index >= 1 && label.shard.index <= label.shard.count &&
                     label.shard.count <= kMaxShards && label.text() == text;
  return sound ? std::optional(label) : std::nullopt;
}

std::uint64_t batchDigest(const Plan& plan, const Selection& selection) {
  Digest digest;
  const Engine& engine = plan.kind().engine;
  digest.add(fmt::format("{} {} {} {} {}\n", plan.kind().name, engine.name, engine.revision, plan.samples,
                         plan.seed));
  addNumbers(digest, selection);
  for (const Axis& axis : plan.axes) addAxis(digest, axis);
  for (const Noise& noise : plan.noise) {
    digest.add(fmt::format("{} {} {}{}\n", noise.widthPath(), formatNumber(noise.width), noise.relative,
                           noise.refinements()));
  }
  std::map<const InputFile*, std::string> contents;
  const FileNamer byContent = [&contents](const FileName& file) {
    std::string& name = contents[file.content.get()];
    if (name.empty()) name = std::to_string(contentDigest(*file.content));
    return name;
  };
  plan.forEachStructure(
      [&](const Places&, Setup& setup) { digest.add(formatJsonLine(writeSetup(setup, byContent))); });
  return digest.value();
}

}  // namespace carom
