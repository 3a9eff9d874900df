#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "base/input_file.hpp"
#include "base/text/value.hpp"

namespace carom {

// The one way by which a scenario reaches files. Each is read once and remembered. It reads the disk;
// a subclass may serve files from elsewhere. Any thread may call it.
class FileSource {
 public:
  virtual ~FileSource() = default;

  // Throws InputError. "-" is stdin.
  std::shared_ptr<const InputFile> load(const std::string& spelt);

  // The file that a text value names. Errors have the value's place and `path`, its path in the scenario.
  std::shared_ptr<const InputFile> loadNamed(const Value& name, const std::string& path);

  // Every file read so far, by its path.
  std::map<std::string, std::shared_ptr<const InputFile>> loaded() const;

 protected:
  // The path to fetch for a name; by default pathNamedBy().
  virtual std::string locate(const Value& name) const;

  // The file's label must be its path: the names inside it are taken from there.
  virtual std::shared_ptr<const InputFile> fetch(const std::string& path);

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const InputFile>> files_;
};

// Where a name leads: from the folder of the file that holds it, or for a flag or a pipe from the current
// one.
std::string pathNamedBy(const Value& name);

// A path that leads to the same file from any folder.
std::string absolutePath(const std::string& path);

}  // namespace carom
