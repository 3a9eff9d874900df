// runQuery(), which must not let a user's SQL change anything or run for ever.

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <future>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "base/text/strings.hpp"
#include "base/text/text.hpp"
#include "commands/store/listing.hpp"

namespace carom {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::int64_t kMostMemory = std::int64_t{1} << 30;  // bytes
constexpr int kLongestValue = 128 << 20;                     // bytes
constexpr int kStepsPerLook = 1000;                          // at the clock

constexpr std::chrono::milliseconds kGrace{200};  // for a query to stop by itself

constexpr std::array<std::string_view, 8> kReports{"table_info",      "table_list",       "index_info",
                                                   "index_list",      "foreign_key_list", "foreign_key_check",
                                                   "integrity_check", "quick_check"};
constexpr std::array<std::string_view, 4> kSettings{"user_version", "application_id", "page_count",
                                                    "page_size"};
constexpr std::array<std::string_view, 2> kLoaders{"load_extension", "fts3_tokenizer"};

bool isAmong(const char* name, std::span<const std::string_view> names) {
  return std::ranges::count(names, lowered(name)) > 0;
}

// Denies what SQLite calls read-only although it opens files, takes locks, changes settings or loads code.
int authorize(void*, int action, const char* first, const char* second, const char*, const char*) {
  switch (action) {
    case SQLITE_ATTACH:
    case SQLITE_DETACH:
    case SQLITE_TRANSACTION:
    case SQLITE_SAVEPOINT:
      return SQLITE_DENY;
    case SQLITE_PRAGMA:
      return isAmong(first, kReports) || (!second && isAmong(first, kSettings)) ? SQLITE_OK : SQLITE_DENY;
    case SQLITE_FUNCTION:
      return isAmong(second, kLoaders) ? SQLITE_DENY : SQLITE_OK;
    default:
      return SQLITE_OK;
  }
}

int isPast(void* deadline) { return Clock::now() > *static_cast<Clock::time_point*>(deadline); }

[[noreturn]] void failLate(const std::string& path, std::chrono::seconds timeLimit) {
  failAt(path, 0, fmt::format("the query was stopped after {} s; --timeout allows more", timeLimit.count()));
}

Listing answer(Connection database, const std::string& sql, std::chrono::seconds timeLimit) {
  sqlite3* handle = database.handle();
  database.execute("PRAGMA query_only = ON");
  sqlite3_hard_heap_limit64(kMostMemory);
  sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, kLongestValue);
  sqlite3_set_authorizer(handle, authorize, nullptr);
  Clock::time_point deadline = Clock::now() + timeLimit;
  sqlite3_progress_handler(handle, kStepsPerLook, isPast, &deadline);
  try {
    Statement rows(database, sql);
    if (rows.handle() && sqlite3_column_count(rows.handle()) > 0 &&
        !Statement(database, rows.unread()).handle() && sqlite3_stmt_readonly(rows.handle())) {
      return Listing(std::move(rows));
    }
  } catch (const InputError&) {
    if (isPast(&deadline)) failLate(database.path(), timeLimit);
    if (sqlite3_errcode(handle) != SQLITE_AUTH) throw;
  }
  failAt(database.path(), 0,
         fmt::format("query is read-only: found {}; expected one statement that only reads, such as a SELECT",
                     excerpt(sql)));
}

}  // namespace

// Nothing interrupts SQLite inside one call of a function, such as a search of a long text. So the query has
// a thread of its own, which is left behind if it is late, and ends at its next look at the clock.
Listing runQuery(Connection database, const std::string& sql, std::chrono::seconds timeLimit) {
  const std::string path = database.path();
  std::packaged_task task(answer);
  std::future<Listing> listing = task.get_future();
  std::thread thread(std::move(task), std::move(database), sql, timeLimit);
  if (listing.wait_for(timeLimit + kGrace) == std::future_status::timeout) {
    thread.detach();
    failLate(path, timeLimit);
  }
  thread.join();
  return listing.get();
}

}  // namespace carom
