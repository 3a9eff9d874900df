#include "batch/plan/table_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "base/text/strings.hpp"
#include "batch/plan/noise.hpp"
#include "batch/scenario/values.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostOthersListed = 20;
constexpr int kRowsLookedAt = 1000;

std::string keepAdvice(const TableColumn& column) {
  return fmt::format(" To copy the column to the outcomes instead, add --keep {}", excerpt(column.header));
}

// A vector, an object, a switch or a table's name, and not the number of a shot or the name of a player.
bool looksCompound(std::string_view cell) {
  const std::string text = lowered(cell);
  return text.starts_with('[') || text.starts_with('{') || text == "true" || text == "false" ||
         text.find(".csv") != text.npos || text.find(".json") != text.npos;
}

class ColumnAssigner {
 public:
  ColumnAssigner(const TableReader& table, const Scenario& scenario, Catalog& catalog,
                 std::vector<std::string>& notes)
      : table_(table), scenario_(scenario), catalog_(catalog), notes_(notes) {}

  TableColumns assign() {
    for (const Value& name : keptNames(scenario_)) keepNamed(name);
    for (const Value& entry : scenario_.entries("map")) feedMapped(entry);
    isOwn_ = isOwnTable(table_, matcher_, matches_);
    result_.areOutcomes = isOwn_ && findHeader(table_, "run");
    if (isOwn_ && !findHeader(table_, "rms") && !settlesRelease()) feedRelease();
    if (isOwn_) takeDraws();
    keepOperands();
    std::vector<std::size_t> named;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (isFree(column) && (!(keepsAll_ || isOwn_) || feedsPath(column))) named.push_back(column);
    }
    for (const std::size_t column : named) requireClear(column);
    yieldToMapped(named);
    for (const std::size_t column : named) feedByHeader(column);
    std::vector<std::string> spare;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (!isFree(column)) continue;
      keep(column, columns_[column].header);
      if (spare.size() <= kMostOthersListed)
        spare.push_back(spare.size() < kMostOthersListed ? excerpt(columns_[column].header) : "...");
    }
    if (!spare.empty()) note("these columns feed no path, and are kept: " + joinText(spare));
    std::ranges::stable_sort(result_.fed, {}, [](const auto& fed) { return fed.column.index; });
    return std::move(result_);
  }

 private:
  bool isFree(std::size_t column) const { return !matcher_.isTaken(column); }

  const std::string& pathOf(std::size_t column) const { return matches_[column].paths[0]; }

  void note(std::string_view text) { notes_.push_back(fmt::format("{}: {}", table_.label(), text)); }

  [[noreturn]] void fail(std::size_t column, const std::string& problem) const {
    throw InputError(fmt::format("{} {}", table_.place(column), problem));
  }

  void keep(std::size_t column, std::string_view name) {
    if (!kept_.insert(column).second) return;
    result_.kept.push_back({column, std::string(name)});
    matcher_.take(column);
  }

  // A column that a formula reads needs no `keep`.
  void keepOperands() {
    for (const std::string& name : namesReadBy(readLet(scenario_))) {
      for (std::size_t column = 0; column < columns_.size(); ++column) {
        if (isFree(column) && !feedsPath(column) && isHeaderFor(columns_[column].header, name))
          keep(column, columns_[column].header);
      }
    }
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

  void feedMapped(const Value& entry) {
    const std::vector<std::string> paths =
        catalog_.find(entry.key) ? std::vector{entry.key} : catalog_.match({entry.key})[0].paths;
    if (paths.size() != 1) {
      refuse(entry, "map",
             fmt::format(
                 "{} is not a path; {}", excerpt(entry.key),
                 paths.empty() ? catalog_.suggest(entry.key) : "it could be " + joinText(paths, " or ")));
    }
    const std::string context = "map." + entry.key;
    if (entry.type != Value::Type::Text) refuseValue(entry, context, "a column's name");
    feed(matcher_.takeMapped(entry.text, unitSoughtFor(catalog_.infoOf(paths[0])),
                             entry.place() + ": " + context),
         paths[0], "");
    mapped_.insert(paths[0]);
  }

  bool isResult(std::size_t column) const {
    return std::ranges::count(scenario_.kind->columns, columns_[column].name, &Column::name) > 0;
  }

  // Of the results only the speed and angles of the release are inputs too. They have in them the aim and the
  // errors, so they come before the columns of the same paths.
  void feedRelease() {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (!isFree(column) || !isResult(column) || !matches_[column].isClear()) continue;
      const std::string& path = pathOf(column);
      if (!catalog_.isAimed(path) || mapped_.contains(path)) continue;
      feedByHeader(column);
      result_.fed.back().isReleased = true;
      if (const std::optional<std::size_t> own = findHeader(table_, path)) {
        result_.fed.back().intended = matches_[*own].column;
        keep(*own, columns_[*own].header);
      }
    }
  }

  // Draws that are replayed leave their widths nothing to do. Those that a release holds are copied as well.
  void takeDraws() {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (!isDrawColumn(columns_[column]) || !matches_[column].isClear()) continue;
      const bool inRelease = std::ranges::any_of(result_.fed, [&](const TableColumns::Fed& fed) {
        return fed.isReleased && fed.path == pathOf(column);
      });
      if (isFree(column) || inRelease) result_.draws.push_back(matches_[column]);
      inRelease ? keep(column, columns_[column].header) : matcher_.take(column);
    }
  }

  // Where columns may be kept unnamed: whether one that matches a path is meant as that path.
  bool feedsPath(std::size_t column) {
    const HeaderMatch& match = matches_[column];
    if (match.paths.empty()) return false;
    const std::string& path = match.paths[0];
    const std::string& header = columns_[column].name;  // --unit may have added a unit
    if (catalog_.infoOf(path).type == PathType::Compound) return holdsCompounds(column);
    // A name that is not clear is refused if it may be meant as a path, as a number that is lost would go
    // unseen.
    if (!isOwn_)
      return match.isClear() ||
             (catalog_.infoOf(path).isNumber() && (!match.onlyScenery || match.paths.size() == 1));
    if (!match.isClear() || (noiseOfWidthPath(path) && !result_.draws.empty())) return false;
    if (header == path && path.find('.') != path.npos) return true;
    if (header != path) {
      // A fit's first column is its group.
      const bool ofFit = column == 0 && findHeader(table_, "rms");
      return !ofFit && header != "points" && !isResult(column) && !findHeader(table_, path);
    }
    // A result that is named like a key, as `laps` is, has moved aside if the key is there too.
    return !isResult(column) || findHeader(table_, "outcome." + header);
  }

  // Takes from `named` each column that would override a mapped path, or that a mapped path overrides.
  void yieldToMapped(std::vector<std::size_t>& named) {
    if (mapped_.empty()) return;
    const auto withNamed = [&](std::set<std::string> paths) {
      for (const std::size_t column : named) paths.insert(pathOf(column));
      return paths;
    };
    std::erase_if(named, [&](std::size_t column) {
      return std::ranges::any_of(mapped_,
                                 [&](const std::string& path) { return isWithin(pathOf(column), path); });
    });
    if (named.empty() || catalog_.idleAmong(withNamed(mapped_)).empty()) return;
    const std::set<std::string> idleAlone = catalog_.idleAmong(mapped_);
    std::erase_if(named, [&](std::size_t column) {
      std::set<std::string> paths = mapped_;
      paths.insert(pathOf(column));
      return std::ranges::any_of(catalog_.idleAmong(paths), [&](const std::string& path) {
        return mapped_.contains(path) && !idleAlone.contains(path);
      });
    });
    const std::set<std::string> idle = catalog_.idleAmong(withNamed(mapped_));
    if (std::ranges::includes(idle, mapped_))
      return;  // a clash that is not the map's, refused when it is read
    std::erase_if(named, [&](std::size_t column) { return idle.contains(pathOf(column)); });
  }

  // Whether the scenario has its own way to the release, with which a speed from the table would clash.
  bool settlesRelease() const {
    const auto settles = [this](const std::string& key) {
      return Input(&scenario_.document, &scenario_.overrides).at(key).given() ||
             std::ranges::any_of(columns_,
                                 [&key](const TableColumn& column) { return isWithin(column.header, key); });
    };
    Setup setup(*scenario_.kind);
    return std::ranges::any_of(
        keysAs(setup.declarations(), {KeyRole::Aim, KeyRole::Velocity, KeyRole::Launcher}), settles);
  }

  bool holdsCompounds(std::size_t column) {
    if (compounds_.empty()) {
      compounds_.resize(columns_.size());
      TableReader ahead = tableAt(scenario_, "table");
      try {
        for (int row = 0; row < kRowsLookedAt && ahead.next(); ++row) {
          for (std::size_t i = 0; i < columns_.size(); ++i)
            compounds_[i] = compounds_[i] || looksCompound(ahead.text(i));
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
      if (isFree(column) && matches_[column].paths.empty())
        others.push_back(excerpt(columns_[column].header));
    }
    return others.empty() ? "" : ". Also unknown: " + joinText(others);
  }

  void requireClear(std::size_t column) {
    const std::string advice = keepAdvice(columns_[column]);
    if (matches_[column].paths.empty()) {
      fail(column,
           fmt::format("names no path; {}{}{}. --map PATH=COLUMN feeds a path from any column, and "
                       "--keep '*' keeps all the rest",
                       catalog_.suggest(matcher_.readings(column)[0].name), advice, otherUnknown(column)));
    }
    if (!matches_[column].isClear()) matches_[column].refuseUnclear(table_, advice);
  }

  void feedByHeader(std::size_t column) {
    const TableColumn& heading = columns_[column];
    const std::string& path = pathOf(column);
    feed(matches_[column].column, path, "." + keepAdvice(heading));
    if (heading.header != path) note(fmt::format("column {} is {}", excerpt(heading.header), path));
  }

  void feed(const MappedColumn& column, const std::string& path, std::string advice) {
    if (!fedPaths_.insert(path).second) {
      fail(column.index, fmt::format("is a second column for {}{}", path,
                                     columns_[column.index].repeated ? "; remove the duplicate column" : ""));
    }
    result_.fed.push_back({column, path, catalog_.infoOf(path), std::move(advice)});
    matcher_.take(column.index);
  }

  const TableReader& table_;
  const std::vector<TableColumn>& columns_ = table_.columns();
  const Scenario& scenario_;
  Catalog& catalog_;
  std::vector<std::string>& notes_;
  ColumnMatcher matcher_{table_};
  std::vector<HeaderMatch> matches_ = matchHeaders(table_, matcher_, catalog_);  // these two by column
  std::vector<bool> compounds_;
  std::set<std::size_t> kept_;
  std::set<std::string> mapped_;  // these two are paths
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

TableColumns assignColumns(const TableReader& table, const Scenario& scenario, Catalog& catalog,
                           std::vector<std::string>& notes) {
  return ColumnAssigner(table, scenario, catalog, notes).assign();
}

}  // namespace carom
