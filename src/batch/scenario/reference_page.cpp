#include <fmt/core.h>

#include <algorithm>

#include "base/text/strings.hpp"
#include "batch/scenario/description.hpp"
#include "batch/scenario/setup.hpp"

namespace carom {
namespace {

constexpr std::string_view kOpening = R"(# Reference

Every key of every kind, and each kind's results and outcome columns. `carom schema --markdown` prints this
page from the declarations that the program reads scenarios by, so change those and not this file.

[Scenarios](scenarios.md) explains paths and batches. Here `N` stands for an index into a list, from 0, and a range
includes both of its ends. Names in brackets after a path are the shapes or kinds that the row is for.
)";
constexpr std::string_view kKeysHeading = "\n| Path | Default | Allowed | Meaning |\n|---|---|---|---|\n";

std::string cell(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped.append(c == '|' ? "\\" : "").push_back(c);
  return escaped;
}

std::string sentence(std::string_view phrase) {
  std::string text = fmt::format("{}{}", phrase, phrase.ends_with('.') ? "" : ".");
  if (text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

template <class Words>
std::string codeList(const Words& words) {
  std::vector<std::string> quoted;
  quoted.reserve(words.size());
  for (const auto& word : words) quoted.push_back(fmt::format("`{}`", word));
  return joinText(quoted);
}

std::string keysTable(const std::vector<KeyRow>& rows) {
  std::string text(kKeysHeading);
  for (const KeyRow& row : rows)
    text += fmt::format("| `{}`{} | {} | {} | {} |\n", row.path, row.onlyFor, cell(row.standard), row.allowed,
                        cell(row.meaning));
  return text;
}

// The rows under one top-level key, of each kind that has at least half of them in common with other kinds.
std::vector<KeyRows> sharersOf(const std::string& key, const std::vector<KeyRows>& kinds) {
  const auto isCommon = [&kinds](const KeyRow& row) {
    const auto has = [&row](const KeyRows& kind) { return std::ranges::count(kind.rows, row) > 0; };
    return std::ranges::count_if(kinds, has) > 1;
  };
  std::vector<KeyRows> sharers;
  for (KeyRows kind : kinds) {
    std::erase_if(kind.rows, [&key](const KeyRow& row) { return row.topKey() != key; });
    if (!kind.rows.empty() && 2 * std::ranges::count_if(kind.rows, isCommon) >= std::ssize(kind.rows))
      sharers.push_back(std::move(kind));
  }
  return sharers;
}

std::string outcomesText(const Kind& kind) {
  std::string text = fmt::format("\nResults that count as made: {}. The others: {}.\n",
                                 codeList(kind.results.first(kind.madeResults)),
                                 codeList(kind.results.subspan(kind.madeResults)));
  text += "\n| Outcome column | Unit | Meaning |\n|---|---|---|\n";
  for (const Column& column : kind.columns) {
    text += fmt::format("| `{}` | {} | {} |\n", column.name, column.unit, cell(column.meaning));
  }
  return text;
}

}  // namespace

std::vector<KeyRow> mergedRows(const std::vector<KeyRows>& lists) {
  std::vector<KeyRow> merged;
  for (const KeyRows& list : lists) {
    for (const KeyRow& row : list.rows) {
      if (std::ranges::count(merged, row) > 0) continue;
      const auto last = std::ranges::find(merged.rbegin(), merged.rend(), row.path, &KeyRow::path);
      merged.insert(last == merged.rend() ? merged.end() : last.base(), row);
    }
  }
  for (KeyRow& row : merged) {
    std::vector<std::string> owners;
    for (const KeyRows& list : lists) {
      if (std::ranges::count(list.rows, row) > 0) owners.push_back(list.owner);
    }
    if (owners.size() < lists.size()) row.onlyFor += fmt::format(" ({})", joinText(owners));
  }
  return merged;
}

std::string keysOfKind(const Kind& kind, bool markdown) {
  const std::vector<KeyRow> rows = describeKeys(Setup(kind).declarations());
  if (markdown) return fmt::format("# {}\n{}{}", kind.name, keysTable(rows), outcomesText(kind));
  std::string text;
  for (const KeyRow& row : rows) {
    text += fmt::format("{}{}{}{}  ({})\n    {}\n", row.path, row.onlyFor, row.standard.empty() ? "" : " = ",
                        cell(row.standard), row.allowed, cell(row.meaning));
  }
  std::erase(text, '`');
  return text;
}

std::string referencePage() {
  std::vector<KeyRows> kinds;
  for (const Kind* kind : allKinds())
    kinds.push_back({std::string(kind->name), describeKeys(Setup(*kind).declarations())});
  std::string page = fmt::format("{}\n## Keys of every scenario\n{}", kOpening,
                                 keysTable(describeKeys([](Fields& f) { BatchKeys().declare(f); })));
  std::string common = "\n## Shared keys\n";
  for (const Kind* kind : allKinds()) {
    std::vector<KeyRow> own = std::ranges::find(kinds, kind->name, &KeyRows::owner)->rows;
    std::vector<std::string> sharedKeys;
    for (const std::string& key : keysOf(Setup(*kind).declarations())) {
      const std::vector<KeyRows> sharers = sharersOf(key, kinds);
      std::vector<std::string> names(sharers.size());
      std::ranges::transform(sharers, names.begin(), &KeyRows::owner);
      if (names.size() < 2 || std::ranges::count(names, kind->name) == 0) continue;
      std::erase_if(own, [&key](const KeyRow& row) { return row.topKey() == key; });
      sharedKeys.push_back(key);
      if (names.front() != kind->name) continue;
      common += fmt::format("\n### `{}` of {}\n{}", key,
                            names.size() == kinds.size() ? "every kind" : joinText(names),
                            keysTable(mergedRows(sharers)));
    }
    page += fmt::format("\n## {}\n\n{}\n{}", kind->name, sentence(kind->summary), keysTable(own));
    page += fmt::format("\nIt also has the [shared keys](#shared-keys) {}.\n", codeList(sharedKeys));
    page += outcomesText(*kind);
  }
  return page + common;
}

}  // namespace carom
