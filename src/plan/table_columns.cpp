#include "plan/table_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "plan/released_paths.hpp"
#include "scenario/values.hpp"
#include "support/error.hpp"
#include "text/strings.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostOthersListed = 20;
constexpr int kRowsLookedAt = 1000;

// Two columns by which each of carom's own tables is known. The first never names a path.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kOwnTables{{{"run", "result"},
                                                                                   {"run", "made"},
                                                                                   {"run", "row"},
                                                                                   {"run", "sample"},
                                                                                   {"result", "made"},
                                                                                   {"rate", "rate_low"},
                                                                                   {"runs", "made"},
                                                                                   {"rms", "points"},
                                                                                   {"from", "to"}}};

std::string keepAdvice(const TableColumn& column) {
  return fmt::format(" To copy the column to the outcomes instead, add --keep {}", excerpt(column.header));
}

// A vector, an object, a switch or a table's name, and not the number of a shot or the name of a player.
bool looksCompound(std::string_view cell) {
  const std::string text = lowered(cell);
  return text.starts_with('[') || text.starts_with('{') || text == "true" || text == "false" ||
         text == "null" || text.find(".csv") != text.npos || text.find(".json") != text.npos;
}

class ColumnAssigner {
 public:
  ColumnAssigner(const TableReader& table, const OpenTable& open, const Scenario& scenario, Catalog& catalog,
                 std::vector<std::string>& notes)
      : table_(table),
        columns_(table.columns()),
        open_(open),
        scenario_(scenario),
        catalog_(catalog),
        notes_(notes),
        kept_(columns_.size()),
        feeds_(columns_.size()) {}

  TableColumns assign() {
    for (const Value& name : keptNames(scenario_)) keepNamed(name);
    if (const Value* map = scenario_.general("map")) readMap(*map);
    matchHeaders();
    isOwn_ = std::any_of(kOwnTables.begin(), kOwnTables.end(), [this](const auto& names) {
      const auto first = findHeader(table_, names.first);
      return first && isFree(*first) && matches_[*first].empty() && findHeader(table_, names.second);
    });
    std::vector<std::string> spare;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (!isFree(column)) continue;
      if (!(keepsAll_ || isOwn_) || feedsPath(column)) {
        feedByHeader(column);
        continue;
      }
      keep(column, columns_[column].header);
      if (spare.size() <= kMostOthersListed)
        spare.push_back(spare.size() < kMostOthersListed ? excerpt(columns_[column].header) : "...");
    }
    if (!spare.empty()) note("these columns feed no path, and are kept: " + joinText(spare));
    std::stable_sort(result_.fed.begin(), result_.fed.end(),
                     [](const auto& a, const auto& b) { return a.column.index < b.column.index; });
    return std::move(result_);
  }

 private:
  bool isFree(std::size_t column) const { return !kept_[column] && !feeds_[column]; }

  void note(std::string_view text) { notes_.push_back(fmt::format("{}: {}", table_.label(), text)); }

  [[noreturn]] void fail(std::size_t column, const std::string& problem) const {
    throw InputError(fmt::format("{} {}", table_.place(column), problem));
  }

  void keep(std::size_t column, std::string_view name) {
    if (!kept_[column]) result_.kept.push_back({column, std::string(name)});
    kept_[column] = true;
  }

  void keepNamed(const Value& name) {
    const std::string_view text = trimmed(name.text);
    if (const std::optional<std::size_t> found = findHeader(table_, text)) {
      keep(*found, text);
      for (std::size_t i = 0; columns_[*found].repeated && i < columns_.size(); ++i) {
        if (equalIgnoringCase(columns_[i].header, columns_[*found].header)) keep(i, text);
      }
      return;
    }
    keepsAll_ |= text == "*";
    // The scenario's own list does not bind a table that a flag has put in the place of its own.
    if (text == "*" || (scenario_.general("table")->line == 0 && name.line > 0)) return;
    std::vector<std::string> headers;
    for (const TableColumn& column : columns_) headers.push_back(column.header);
    refuse(name, "keep",
           fmt::format("{} has no column {}; {}", table_.place(), excerpt(name.text),
                       suggestion(name.text, headers)));
  }

  void readMap(const Value& map) {
    for (const Value& entry : map.items) {
      if (entry.type == Value::Type::Null) continue;
      const std::vector<std::string> paths =
          catalog_.find(entry.key) ? std::vector{entry.key} : catalog_.match({entry.key})[0];
      if (paths.size() != 1) {
        refuse(entry, "map",
               fmt::format(
                   "{} is not a path; {}", excerpt(entry.key),
                   paths.empty() ? catalog_.suggest(entry.key) : "it could be " + joinText(paths, " or ")));
      }
      feed(findMapped(table_, entry, "map." + entry.key), paths[0], "");
    }
  }

  // Of a header's spellings the first that matches wins, but one that release 1.0 resolved comes before all.
  void matchHeaders() {
    std::vector<std::string> names;
    std::vector<std::size_t> ends;
    for (const TableColumn& column : columns_) {
      for (std::string& name : keySpellings(column)) names.push_back(std::move(name));
      ends.push_back(names.size());
    }
    const std::vector<std::vector<std::string>> matches = catalog_.match(names);
    const auto rank = [](const auto& paths) { return paths.empty() ? 2 : isReleasedPath(paths[0]) ? 0 : 1; };
    for (std::size_t column = 0; column < ends.size(); ++column) {
      const std::size_t start = column == 0 ? 0 : ends[column - 1];
      const auto spellings = std::span(matches).subspan(start, ends[column] - start);
      matches_.push_back(*std::min_element(spellings.begin(), spellings.end(),
                                           [&](const auto& a, const auto& b) { return rank(a) < rank(b); }));
    }
  }

  // Where columns may be kept unnamed: whether one that matches a path is meant as that path.
  bool feedsPath(std::size_t column) {
    if (matches_[column].size() != 1) return false;
    const std::string& path = matches_[column][0];
    const std::string& header = columns_[column].name;  // --unit may have added a unit
    if (catalog_.find(path).value_or(PathInfo()).type == PathType::Compound) return holdsCompounds(column);
    if (header == path && path.find('.') != path.npos) return true;
    if (isMapped(path) || (isOwn_ && header != path && findHeader(table_, path))) return false;
    // Of the results only the speed and angles of the release are inputs too. A fit's first column is its
    // group.
    const bool ofFit = findHeader(table_, "rms") && (header == "points" || column == 0);
    const auto& results = scenario_.kind->columns;
    const bool isResult =
        header == "points" || std::any_of(results.begin(), results.end(),
                                          [&header](const Column& own) { return own.name == header; });
    // A later result that is named like a key, as `laps` is, has moved aside if the key is there too.
    const auto later = results.subspan(scenario_.kind->firstRelease.columns);
    const bool isLater = std::ranges::find(later, header, &Column::name) != later.end();
    if (isOwn_ && isLater && header == path && !ofFit)
      return findHeader(table_, "outcome." + header).has_value();
    return !isOwn_ || (!ofFit && (!isResult || (catalog_.isAimed(path) && !settlesRelease()))) ||
           header == path;
  }

  // Whether the scenario has its own way to the release, with which a speed from the table would clash.
  bool settlesRelease() const {
    const Input shot = Input(&scenario_.document, &scenario_.overrides).child("shot");
    return shot.child("aim").given() || shot.child("velocity").given() || shot.child("launcher").given() ||
           std::any_of(columns_.begin(), columns_.end(), [](const TableColumn& column) {
             return isWithin(column.header, "shot.aim") || isWithin(column.header, "shot.velocity") ||
                    isWithin(column.header, "shot.launcher");
           });
  }

  bool isMapped(const std::string& path) const {
    return std::any_of(result_.fed.begin(), result_.fed.end(),
                       [&path](const auto& fed) { return fed.path == path && fed.advice.empty(); });
  }

  bool holdsCompounds(std::size_t column) {
    if (compounds_.empty()) {
      compounds_.resize(columns_.size());
      const std::unique_ptr<TableReader> ahead = open_();
      try {
        for (int row = 0; row < kRowsLookedAt && ahead->next(); ++row) {
          for (std::size_t i = 0; i < columns_.size(); ++i)
            compounds_[i] = compounds_[i] || looksCompound(ahead->text(i));
        }
      } catch (const InputError&) {
        return compounds_[column];  // that row is refused when its turn comes
      }
    }
    return compounds_[column];
  }

  std::string otherUnknown(std::size_t first) const {
    std::vector<std::string> others;
    for (std::size_t column = first + 1; column < columns_.size() && others.size() < kMostOthersListed;
         ++column) {
      if (isFree(column) && matches_[column].empty()) others.push_back(excerpt(columns_[column].header));
    }
    return others.empty() ? "" : ". Also unknown: " + joinText(others);
  }

  void feedByHeader(std::size_t column) {
    const TableColumn& heading = columns_[column];
    const std::vector<std::string>& paths = matches_[column];
    if (paths.empty()) {
      fail(column, fmt::format("names no path; {}{}{}. --map PATH=COLUMN feeds a path from any column, and "
                               "--keep '*' keeps all the rest",
                               catalog_.suggest(keySpellings(heading)[0]), keepAdvice(heading),
                               otherUnknown(column)));
    }
    if (paths.size() > 1) {
      fail(column, fmt::format("is ambiguous: it could be {}. Name it by more of its path.{}",
                               joinText(paths, " or "), keepAdvice(heading)));
    }
    feed({column, heading.unit}, paths[0], "." + keepAdvice(heading));
    if (heading.header != paths[0]) note(fmt::format("column {} is {}", excerpt(heading.header), paths[0]));
  }

  void feed(const MappedColumn& column, const std::string& path, std::string advice) {
    if (!fedPaths_.insert(path).second) {
      fail(column.index, fmt::format("is a second column for {}{}", path,
                                     columns_[column.index].repeated ? "; remove the duplicate column" : ""));
    }
    result_.fed.push_back({column, path, catalog_.find(path).value_or(PathInfo()), std::move(advice)});
    feeds_[column.index] = true;
  }

  const TableReader& table_;
  const std::vector<TableColumn>& columns_;
  const OpenTable& open_;
  const Scenario& scenario_;
  Catalog& catalog_;
  std::vector<std::string>& notes_;
  std::vector<bool> kept_;  // these four by column
  std::vector<bool> feeds_;
  std::vector<bool> compounds_;
  std::vector<std::vector<std::string>> matches_;
  std::set<std::string> fedPaths_;
  bool keepsAll_ = false;
  bool isOwn_ = false;  // carom wrote the table
  TableColumns result_;
};

}  // namespace

std::vector<Value> keptNames(const Scenario& scenario) {
  const Value* keep = scenario.general("keep");
  if (!keep) return {};
  std::vector<Value> names = keep->items;
  const bool bareWord = keep->type == Value::Type::Text && (keep->line == 0 || keep->text == "*");
  if (bareWord) names.push_back(*keep);
  if (keep->type != Value::Type::List && !bareWord) refuseValue(*keep, "keep", "a list of column names");
  for (const Value& name : names) {
    if (name.type != Value::Type::Text) refuseValue(name, "keep", "a column's name");
  }
  return names;
}

TableColumns assignColumns(const TableReader& table, const OpenTable& open, const Scenario& scenario,
                           Catalog& catalog, std::vector<std::string>& notes) {
  return ColumnAssigner(table, open, scenario, catalog, notes).assign();
}

}  // namespace carom
