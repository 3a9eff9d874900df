#include "commands/store/roster.hpp"

#include <fmt/core.h>

#include "base/nearest.hpp"
#include "base/system/system.hpp"
#include "base/text/strings.hpp"
#include "base/text/text.hpp"
#include "base/text/utf8.hpp"
#include "batch/runner/runner.hpp"

namespace carom {
namespace {

constexpr std::size_t kLongestName = 1000;  // bytes
constexpr std::size_t kMostSuggested = 3;

std::optional<std::int64_t> lookUp(Connection& database, std::string_view role, const std::string& name) {
  return Statement(database, fmt::format("SELECT id FROM {}s WHERE name = ?", role), name).first();
}

void refuseTaken(Connection& database, std::string_view role, const std::string& name) {
  if (!lookUp(database, role, name)) return;
  failAt(database.path(), 0, fmt::format("already has a {} {}; choose another name", role, excerpt(name)));
}

}  // namespace

void checkName(std::string_view role, const std::string& name) {
  if (!trimmed(name).empty() && name.size() <= kLongestName && isUtf8(name)) return;
  throw InputError(fmt::format("found {}; expected a {}'s name: UTF-8 text of at most {} bytes, not blank",
                               excerpt(name), role, kLongestName));
}

void addPlayer(Connection& database, const std::string& name) {
  database.transact([&] {
    refuseTaken(database, "player", name);
    Statement(database, "INSERT INTO players (name) VALUES (?)", name).insert();
  });
}

Course readCourse(const std::string& name, const std::string& scenarioPath) {
  const Plan plan(loadScenario(scenarioPath));
  Runner(plan, {}).validateCheaply(selectRuns("", plan.runs()));
  return {0, name, os::withSlashes(scenarioPath), filesReadBy(*plan.scenario.files)};
}

void addCourse(Connection& database, const Course& course) {
  const std::string_view kind = scenarioOf(course).kind->name;
  database.transact([&] {
    refuseTaken(database, "course", course.name);
    Statement row(database, "INSERT INTO courses (name, kind, scenario) VALUES (?, ?, ?)", course.name, kind,
                  course.scenario);
    saveFiles(database, "course", row.insert(), course.files);
  });
}

std::int64_t findNamed(Connection& database, std::string_view role, const std::string& name) {
  if (const std::optional<std::int64_t> id = lookUp(database, role, name)) return *id;
  std::vector<std::string> names;
  for (Statement row(database, fmt::format("SELECT name FROM {}s ORDER BY name", role)); row.next();)
    names.push_back(row.text(0));
  std::vector<std::string> near = nearNames(name, names, kMostSuggested);
  for (std::string& other : near) other = excerpt(other);
  const std::string hint = names.empty()  ? "there are none yet."
                           : near.empty() ? "none is like it."
                                          : "did you mean " + joinText(near, " or ") + "?";
  failAt(database.path(), 0,
         fmt::format("unknown {0} {1}; {2} Add one with carom db FILE add-{0}", role, excerpt(name), hint));
}

std::vector<std::int64_t> coursesWithScenario(Connection& database, const std::string& bytes) {
  Statement row(database,
                "SELECT courses.id FROM courses "
                "JOIN course_files ON course_id = courses.id AND path = scenario "
                "JOIN files ON files.id = file_id WHERE bytes = ? ORDER BY courses.id",
                Blob{bytes});
  std::vector<std::int64_t> ids;
  while (row.next()) ids.push_back(row.integer(0));
  return ids;
}

Course loadCourse(Connection& database, std::int64_t id) {
  Statement row(database, "SELECT name, scenario FROM courses WHERE id = ?", id);
  if (!row.next()) failAt(database.path(), 0, fmt::format("course {} has been deleted", id));
  return {id, row.text(0), row.text(1), loadFiles(database, "course", id)};
}

Scenario scenarioOf(const Course& course, std::span<const Change> changes,
                    std::optional<FileSet> playerFiles) {
  return loadScenario(StoredFiles::inCourse(course.scenario), changes,
                      std::make_shared<StoredFiles>(course.files, std::move(playerFiles)));
}

}  // namespace carom
