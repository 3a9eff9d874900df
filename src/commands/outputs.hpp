#pragma once
// The files that one command writes. None may be an input or another output, and they appear together.

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "batch/plan/plan.hpp"
#include "commands/shards/shards.hpp"
#include "table/write/table_sink.hpp"

namespace carom {

// Where a table goes. It is not wanted if both are empty.
struct TableTarget {
  std::string path;           // "-" is stdout
  TableSink* sink = nullptr;  // the caller's own, for where there is no path

  bool wanted() const { return sink || !path.empty(); }
};

// Every call may throw InputError.
class Outputs {
 public:
  // Names inputs. An output is refused if it is one of them, even one named later.
  void protect(const std::string& role, const std::string& path) { inputs_.push_back({role, path}); }
  void protect(const FileSource& files, const std::string& scenario);
  void protect(const Plan& plan) { protect(*plan.scenario.files, plan.scenario.label); }
  void protectDatabase(const std::string& path);

  // Null for a table that is not wanted. With a label, a file is one shard's part.
  TableSink* table(const std::string& flag, const TableTarget& target, const TableLayout& style,
                   const std::optional<PartLabel>& label = {});
  TableSink* alsoOnScreen(TableLayout style);  // one more table, below those that are there
  static bool takesLabel(const TableTarget& target, const TableLayout& style);
  OutputFile& file(const std::string& flag, const std::string& path);
  void claim(const std::string& flag, const std::string& path);  // for a file that the caller writes

  // Finishes the tables, and gives every file its name.
  void commit();

 private:
  std::vector<NamedPath> inputs_;
  std::vector<NamedPath> outputs_;
  std::vector<TableSink*> sinks_;
  std::deque<TableFile> tables_;
  std::deque<OutputFile> files_;
};

}  // namespace carom
