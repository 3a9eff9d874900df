#include "commands/store/sqlite.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include "base/system/system.hpp"
#include "base/text/text.hpp"

namespace carom {
namespace {

constexpr int kLockWait = 120;  // s

// SQLite takes a null pointer for NULL, even with no bytes to read.
const char* startOf(std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }

}  // namespace

Connection::Connection(std::string path, Mode mode)
    : path_(std::move(path)), handle_(nullptr, sqlite3_close_v2) {
  // With a folder in front, ":memory:" and "file:x" are names like any other.
  const std::string file = mode == Mode::Scratch                                     ? ""
                           : os::nameStart(path_) > 0 && !path_.starts_with("file:") ? path_
                                                                                     : "./" + path_;
  const int access = mode == Mode::Read    ? SQLITE_OPEN_READONLY
                     : mode == Mode::Write ? SQLITE_OPEN_READWRITE
                                           : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(file.c_str(), &opened, access | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  if (status != SQLITE_OK) failAt(path_, 0, "cannot open it; its folder must exist and allow writing");
  sqlite3_busy_timeout(opened, kLockWait * 1000);
  sqlite3_limit(opened, SQLITE_LIMIT_ATTACHED, 0);
  // The file may come from anyone, so its views and triggers get no powers.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  execute("PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY");
}

Connection Connection::snapshot() const {
  Connection copy(path_, Mode::Scratch);
  sqlite3_backup* backup = sqlite3_backup_init(copy.handle(), "main", handle(), "main");
  if (backup != nullptr) sqlite3_backup_step(backup, -1);
  if (backup == nullptr || sqlite3_backup_finish(backup) != SQLITE_OK) copy.fail();
  return copy;
}

bool Connection::isReadOnly() const { return sqlite3_db_readonly(handle(), "main") == 1; }

void Connection::execute(const std::string& script) {
  if (sqlite3_exec(handle(), script.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail();
}

void Connection::transact(const std::function<void()>& work) try {
  execute("BEGIN IMMEDIATE");
  work();
  execute("COMMIT");
} catch (...) {
  if (!sqlite3_get_autocommit(handle())) sqlite3_exec(handle(), "ROLLBACK", nullptr, nullptr, nullptr);
  throw;
}

void Connection::fail() const {
  if (sqlite3_errcode(handle()) == SQLITE_BUSY) {
    failAt(path_, 0, fmt::format("another program has kept it locked for {} s", kLockWait));
  }
  failAt(path_, 0, sqlite3_errmsg(handle()));
}

void Statement::prepare(std::string_view sql) {
  sqlite3_stmt* prepared = nullptr;
  const char* end = nullptr;
  check(sqlite3_prepare_v2(database_.handle(), startOf(sql), static_cast<int>(sql.size()), &prepared, &end));
  handle_ = {prepared, sqlite3_finalize};
  if (!sql.empty()) unread_ = sql.substr(end - sql.data());
}

void Statement::check(int status) const {
  if (status != SQLITE_OK) database_.fail();
}

void Statement::bindNull() { check(sqlite3_bind_null(handle(), ++bound_)); }
void Statement::bindInteger(std::int64_t value) { check(sqlite3_bind_int64(handle(), ++bound_, value)); }
void Statement::bind(double value) { check(sqlite3_bind_double(handle(), ++bound_, value)); }

void Statement::bind(std::string_view text) {
  check(sqlite3_bind_text64(handle(), ++bound_, startOf(text), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(Blob blob) {
  check(sqlite3_bind_blob64(handle(), ++bound_, startOf(blob.bytes), blob.bytes.size(), SQLITE_TRANSIENT));
}

bool Statement::next() {
  const int status = sqlite3_step(handle());
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_.fail();
  return status == SQLITE_ROW;
}

std::int64_t Statement::insert() {
  next();
  return sqlite3_last_insert_rowid(database_.handle());
}

bool Statement::isNull(int column) const { return sqlite3_column_type(handle(), column) == SQLITE_NULL; }
std::int64_t Statement::integer(int column) const { return sqlite3_column_int64(handle(), column); }
double Statement::real(int column) const { return sqlite3_column_double(handle(), column); }

std::string Statement::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(handle(), column));
  return bytes ? std::string(bytes, sqlite3_column_bytes(handle(), column)) : std::string();
}

}  // namespace carom
