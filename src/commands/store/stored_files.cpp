#include "commands/store/stored_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/digest.hpp"
#include "base/text/text.hpp"
#include "base/text/utf8.hpp"
#include "geometry/levels/maze.hpp"

namespace carom {
namespace {

// The system takes a double slash for a single one, so a file on disk need never be named like this.
constexpr std::string_view kInCourse = "course://";

// Bytes 0x80 to 0x9F. The others, and the five that it leaves out, have their own number in Unicode.
constexpr std::u32string_view kWindows1252 = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";

// UTF-16 shows in the zero half of each ASCII character. Empty for any other text.
std::string missingMark(std::string_view bytes) {
  const std::size_t units = std::min<std::size_t>(bytes.size() / 2, 2048);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < 2 * units; ++i) zeros[i % 2] += bytes[i] == 0 ? 1 : 0;
  const auto mostlyZero = [&](int half) { return 2 * zeros[half] > units && 16 * zeros[1 - half] < units; };
  return mostlyZero(0) ? "\xFE\xFF" : mostlyZero(1) ? "\xFF\xFE" : "";
}

std::int64_t saveContent(Connection& database, const std::string& bytes) {
  const std::uint64_t digest = Digest().add(bytes).value();
  Statement known(database, "SELECT id FROM files WHERE digest = ? AND bytes = ?", digest, Blob{bytes});
  if (known.next()) return known.integer(0);
  return Statement(database, "INSERT INTO files (digest, bytes) VALUES (?, ?)", digest, Blob{bytes}).insert();
}

}  // namespace

void saveFiles(Connection& database, std::string_view owner, std::int64_t id, const FileSet& files) {
  const std::string sql =
      fmt::format("INSERT INTO {0}_files ({0}_id, path, file_id) VALUES (?, ?, ?)", owner);
  for (const auto& [path, bytes] : files)
    Statement(database, sql, id, path, saveContent(database, bytes)).insert();
}

std::string migratedText(std::string bytes) {
  if (isBinaryMaze(bytes) || hasUtf16Mark(bytes)) return bytes;
  if (const std::string mark = missingMark(bytes); !mark.empty()) return mark + bytes;
  std::string text;
  std::string_view rest = bytes;
  for (std::size_t at = 0; (at = findNonUtf8(rest)) != rest.npos; rest.remove_prefix(at + 1)) {
    const char32_t code = rest[at] & 0xFF;
    text.append(rest.substr(0, at)) +=
        fromUtf32(std::u32string(1, code < 0xA0 ? kWindows1252[code - 0x80] : code));
  }
  return text.append(rest);
}

FileSet loadFiles(Connection& database, std::string_view owner, std::int64_t id) {
  const std::string sql = fmt::format(
      "SELECT path, bytes FROM {0}_files JOIN files ON files.id = file_id WHERE {0}_id = ?", owner);
  FileSet files;
  for (Statement row(database, sql, id); row.next();) files[row.text(0)] = migratedText(row.text(1));
  return files;
}

FileSet filesReadBy(const FileSource& source) {
  FileSet files;
  for (const auto& [path, file] : source.loaded()) {
    if (!path.starts_with(kInCourse)) files[path] = file->bytes();
  }
  return files;
}

std::string StoredFiles::inCourse(const std::string& path) { return std::string(kInCourse) + path; }

std::string StoredFiles::locate(const Value& name) const {
  if (!name.source) return inCourse(name.text);
  if (!name.source->starts_with(kInCourse)) return pathNamedBy(name);
  Value original = name;
  original.source = std::make_shared<const std::string>(name.source->substr(kInCourse.size()));
  return inCourse(pathNamedBy(original));
}

std::shared_ptr<const InputFile> StoredFiles::fetch(const std::string& path) {
  const bool ofCourse = path.starts_with(kInCourse);
  if (!ofCourse && !player_) return FileSource::fetch(path);
  const FileSet& files = ofCourse ? course_ : *player_;
  const auto file = files.find(ofCourse ? path.substr(kInCourse.size()) : path);
  if (file == files.end()) failAt(path, 0, "is not stored in the database, and no other file may be read");
  return std::make_shared<const InputFile>(path, file->second);
}

}  // namespace carom
