#pragma once

#include <span>
#include <string>

namespace carom {

// What became of one scenario, or of one golden file without a scenario.
struct Verdict {
  enum class Status { Passed, Failed, Error, Orphan };

  std::string path;
  Status status = Status::Passed;
  std::string summary;  // one line
  std::string details;  // whole lines, or nothing
  double seconds = 0;
};

// The verdicts as one JUnit test suite.
std::string junitXml(std::span<const Verdict> verdicts);

}  // namespace carom
