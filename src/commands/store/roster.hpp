#pragma once
// Players and courses. Everything here throws InputError.

#include <cstdint>
#include <string>
#include <vector>

#include "batch/scenario/scenario.hpp"
#include "commands/store/stored_files.hpp"

namespace carom {

struct Course {
  std::int64_t id = 0;
  std::string name;
  std::string scenario;  // its path among `files`
  FileSet files;
};

// `role` is "player" or "course".
void checkName(std::string_view role, const std::string& name);

void addPlayer(Connection& database, const std::string& name);

// Reads and checks a scenario, with every file that it names.
Course readCourse(const std::string& name, const std::string& scenarioPath);
void addCourse(Connection& database, const Course& course);

// The message for an unknown name has the nearest ones.
std::int64_t findNamed(Connection& database, std::string_view role, const std::string& name);

// The courses whose scenario file has these very bytes, oldest first.
std::vector<std::int64_t> coursesWithScenario(Connection& database, const std::string& bytes);

Course loadCourse(Connection& database, std::int64_t id);

// The files that the changes name come from the disk, unless `playerFiles` is given.
Scenario scenarioOf(const Course& course, std::span<const Change> changes = {},
                    std::optional<FileSet> playerFiles = {});

}  // namespace carom
