#pragma once
// The files of courses and scores: in the database, and on their way to a scenario.

#include <cstdint>
#include <map>
#include <string>

#include "batch/scenario/file_source.hpp"
#include "commands/store/sqlite.hpp"

namespace carom {

using FileSet = std::map<std::string, std::string>;  // bytes by path

// `owner` is "course" or "score". Equal contents are kept once. Call it inside a transaction.
void saveFiles(Connection& database, std::string_view owner, std::int64_t id, const FileSet& files);
FileSet loadFiles(Connection& database, std::string_view owner, std::int64_t id);

// A database may hold files in Windows-1252, or in UTF-16 with no byte order mark, which releases before 2.0
// guessed. This migrates one to the UTF-8 that they made of it, so that its scores replay. Any other file
// stays as it is.
std::string migratedText(std::string bytes);

// What `source` has read, other than a stored course's files.
FileSet filesReadBy(const FileSource& source);

// Serves a stored course. Whatever its files name, by any path, is sought among them and never on disk. What
// a flag names is the player's own, even where the course has a file of that name.
class StoredFiles final : public FileSource {
 public:
  // The player's files come from the disk unless they are given.
  explicit StoredFiles(FileSet course, std::optional<FileSet> player = {})
      : course_(std::move(course)), player_(std::move(player)) {}

  // The path by which load() finds one of the course's files.
  static std::string inCourse(const std::string& path);

 private:
  std::string locate(const Value& name) const override;
  std::shared_ptr<const InputFile> fetch(const std::string& path) override;

  FileSet course_;
  std::optional<FileSet> player_;
};

}  // namespace carom
