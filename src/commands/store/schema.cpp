// A database's tables, and how a file is known for one and brought up to date.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/error.hpp"
#include "base/system/system.hpp"
#include "base/text/strings.hpp"
#include "base/text/text.hpp"
#include "commands/store/sqlite.hpp"

namespace carom {
namespace {

constexpr std::int64_t kApplicationId = 0x6361726d;  // "carm"

// Step i takes a database from version i to the next, and a new file goes through them all. A released
// step never changes: add one, and a fixture of the new version to tests/cli/.
constexpr std::array kMigrations{R"(
CREATE TABLE players (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  added TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);
CREATE TABLE courses (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  scenario TEXT NOT NULL, -- its path in course_files
  added TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);
CREATE TABLE scores (
  id INTEGER PRIMARY KEY,
  player_id INTEGER NOT NULL REFERENCES players,
  course_id INTEGER REFERENCES courses,
  kind TEXT NOT NULL,
  score NUMERIC, -- NULL if unfinished
  direction INTEGER NOT NULL, -- 1 if lower is better, -1 if higher is
  unranked TEXT, -- why it is no high score
  runs INTEGER NOT NULL,
  made INTEGER NOT NULL,
  scenario TEXT, -- its path in score_files; NULL for the course's own
  engine TEXT NOT NULL,
  revision INTEGER NOT NULL,
  date TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);
CREATE TABLE score_flags (
  score_id INTEGER NOT NULL REFERENCES scores ON DELETE CASCADE,
  position INTEGER NOT NULL,
  flag TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (score_id, position)
) WITHOUT ROWID;
CREATE TABLE files (
  id INTEGER PRIMARY KEY,
  digest INTEGER NOT NULL, -- XXH3, to find a file that is here already
  bytes BLOB NOT NULL
);
CREATE TABLE course_files (
  course_id INTEGER NOT NULL REFERENCES courses ON DELETE CASCADE,
  path TEXT NOT NULL,
  file_id INTEGER NOT NULL REFERENCES files,
  PRIMARY KEY (course_id, path)
) WITHOUT ROWID;
CREATE TABLE score_files (
  score_id INTEGER NOT NULL REFERENCES scores ON DELETE CASCADE,
  path TEXT NOT NULL,
  file_id INTEGER NOT NULL REFERENCES files,
  PRIMARY KEY (score_id, path)
) WITHOUT ROWID;
CREATE INDEX files_by_digest ON files (digest);
CREATE INDEX scores_best_first ON scores (course_id, kind, score * direction) WHERE unranked IS NULL;
CREATE INDEX scores_unranked ON scores (course_id) WHERE unranked IS NOT NULL;
)"};

constexpr auto kVersion = static_cast<std::int64_t>(kMigrations.size());

void checkIdentity(const std::string& path, std::int64_t application, std::int64_t version) {
  if (application != kApplicationId || version < 1) {
    failAt(path, 0, "is not a carom database, but another program's SQLite file; name a new file");
  }
  if (version > kVersion) {
    failAt(path, 0,
           fmt::format("has schema version {}, and this program reads up to {}; it needs a newer carom",
                       version, kVersion));
  }
}

std::map<std::string, std::string> columnsByTable(Connection& database) {
  std::map<std::string, std::string> tables;
  Statement row(database,
                "SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c "
                "WHERE t.type = 'table' ORDER BY c.cid");
  while (row.next()) tables[row.text(0)] += row.text(1) + ' ';
  return tables;
}

// sqlite3's .dump leaves out the marks of the header, so a database restored from it is known by its tables.
// 0 if it has those of no version.
std::int64_t versionByTables(Connection& database) {
  const auto found = columnsByTable(database);
  Connection model(database.path(), Connection::Mode::Scratch);
  std::int64_t version = 0;
  for (std::int64_t step = 0; step < kVersion; ++step) {
    model.execute(kMigrations.at(step));
    if (std::ranges::includes(found, columnsByTable(model))) version = step + 1;
  }
  return version;
}

std::int64_t bigEndian(std::string_view bytes) {
  std::int64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

// Reads the header itself, because merely opening a file makes SQLite replay or remove its journal.
void checkHeader(const std::string& path, IfMissing ifMissing) {
  if (path.empty() || path == "-") {
    throw InputError("found " + excerpt(path) + "; expected the name of a database file");
  }
  std::string header(100, '\0');
  std::size_t size = 0;
  try {
    const std::optional<os::Status> status = os::statusOf(path);
    if (!status && ifMissing == IfMissing::Create) return;
    if (!status) failAt(path, 0, "there is no such database; carom db FILE add-player NAME starts one");
    if (status->type != os::Status::Type::Regular) failAt(path, 0, "is not a carom database, nor a file");
    size = os::File(path, os::File::Use::Read).read(header.data(), header.size());
  } catch (const os::Failure& failure) {
    failAt(path, 0, std::string("cannot read it: ") + failure.what());
  }
  if (size == 0) return;
  if (size < header.size() || !header.starts_with("SQLite format 3")) {
    failAt(path, 0, "is not a carom database, nor any SQLite file; name a new file");
  }
  const std::int64_t application = bigEndian(header.substr(68, 4));
  const std::int64_t version = bigEndian(header.substr(60, 4));
  const bool hasWriteAheadLog = header[18] != 1;  // then even a reader makes files beside it
  if (application != 0 || version != 0 || hasWriteAheadLog) return checkIdentity(path, application, version);
  Connection unmarked(path, Connection::Mode::Read);
  checkIdentity(path, kApplicationId, versionByTables(unmarked));
}

// 0 for a file that is empty, or restored from a dump.
std::int64_t markedVersion(Connection& database) {
  Statement row(database,
                "SELECT application_id, user_version FROM pragma_application_id, pragma_user_version");
  if (!row.next() || row.integer(0) == 0) return 0;
  checkIdentity(database.path(), row.integer(0), row.integer(1));
  return row.integer(1);
}

void migrate(Connection& database) {
  if (markedVersion(database) == kVersion) return;
  database.transact([&] {
    // Another process may have got the lock first.
    std::int64_t version = markedVersion(database);
    if (version == 0) version = versionByTables(database);
    for (; version < kVersion; ++version) database.execute(kMigrations.at(version));
    database.execute(
        fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId, kVersion));
  });
}

}  // namespace

Connection openDatabase(const std::string& path, IfMissing ifMissing) {
  checkHeader(path, ifMissing);
  Connection database(path,
                      ifMissing == IfMissing::Create ? Connection::Mode::Create : Connection::Mode::Write);
  if (!database.isReadOnly() || versionByTables(database) < kVersion) migrate(database);
  return database;
}

Connection copyDatabase(const std::string& path) {
  checkHeader(path, IfMissing::Refuse);
  Connection copy = Connection(path, Connection::Mode::Write).snapshot();  // a writer can undo a crash
  migrate(copy);
  return copy;
}

}  // namespace carom
