#pragma once
// The declarations as data, for the JSON Schema and the reference page.

#include <string>
#include <vector>

#include "base/text/value.hpp"
#include "model/fields.hpp"

namespace carom {

// One path on the reference page. Its texts are in Markdown.
struct KeyRow {
  std::string path;
  std::string meaning;
  std::string standard;  // the default
  std::string allowed;
  std::string onlyFor;  // such as " (box, mesh)"

  bool operator==(const KeyRow&) const = default;
  std::string topKey() const { return path.substr(0, path.find('.')); }
};

// The rows of one kind, or of one variant of an object whose keys a word decides.
struct KeyRows {
  std::string owner;
  std::vector<KeyRow> rows;
};

std::vector<KeyRow> describeKeys(const Declare& declare);

// Each row once, with the owners that have it unless all do. Rows of one path stand together.
std::vector<KeyRow> mergedRows(const std::vector<KeyRows>& lists);

// Draft 7, for a scenario of any kind.
Value scenarioSchema();

// Every key and outcome column of every kind, in Markdown.
std::string referencePage();

// The same of one kind, as plain text or as Markdown.
struct Kind;
std::string keysOfKind(const Kind& kind, bool markdown);

}  // namespace carom
