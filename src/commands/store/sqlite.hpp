#pragma once
// SQLite's handles as objects. Every failure is an InputError that names the file.

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace carom {

struct Blob {
  std::string_view bytes;
};

class Connection {
 public:
  // A scratch database is a new one that vanishes with the connection. `path` only names it in messages.
  enum class Mode { Read, Write, Create, Scratch };
  Connection(std::string path, Mode mode);

  // A scratch copy, for which the file is locked only while it is made.
  Connection snapshot() const;

  const std::string& path() const { return path_; }
  sqlite3* handle() const { return handle_.get(); }
  bool isReadOnly() const;

  void execute(const std::string& script);  // for SQL that holds no text of a user's
  [[noreturn]] void fail() const;           // with SQLite's last error

  // Takes the write lock at once, waiting its turn. All is undone if `work` throws.
  void transact(const std::function<void()>& work);

 private:
  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

class Statement {
 public:
  // Binds the values to the parameters, in order. An empty optional is NULL.
  template <class... Values>
  Statement(Connection& database, std::string_view sql, const Values&... values) : database_(database) {
    prepare(sql);
    (bind(values), ...);
  }

  sqlite3_stmt* handle() const { return handle_.get(); }  // null if the SQL holds no statement
  std::string_view unread() const { return unread_; }     // the SQL after the first statement

  bool next();            // false after the last row
  std::int64_t insert();  // runs it, and gives the new row's id
  std::optional<std::int64_t> first() { return next() ? std::optional(integer(0)) : std::nullopt; }

  bool isNull(int column) const;
  std::int64_t integer(int column) const;
  double real(int column) const;
  std::string text(int column) const;  // or a blob's bytes; empty for NULL

 private:
  void prepare(std::string_view sql);
  void check(int status) const;
  void bindNull();
  void bindInteger(std::int64_t value);
  void bind(double value);
  void bind(std::string_view text);
  void bind(Blob blob);
  void bind(std::integral auto value) { bindInteger(static_cast<std::int64_t>(value)); }

  template <class T>
  void bind(const std::optional<T>& value) {
    value ? bind(*value) : bindNull();
  }

  Connection& database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_{nullptr, nullptr};
  std::string_view unread_;
  int bound_ = 0;
};

enum class IfMissing { Create, Refuse };

// Opens a carom database and brings it up to this program's version. A newer one, or any other kind of
// file, is refused and not touched.
Connection openDatabase(const std::string& path, IfMissing ifMissing);

// The same as a private copy, whose use neither changes the file nor keeps its writers waiting.
Connection copyDatabase(const std::string& path);

}  // namespace carom
