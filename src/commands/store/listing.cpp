#include "commands/store/listing.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text/utf8.hpp"
#include "commands/store/roster.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostMegabytes = 512;

std::string textOrHex(std::string bytes) {
  if (isUtf8(bytes) && bytes.find('\0') == std::string::npos) return bytes;
  std::string hex;
  for (const char byte : bytes) hex += fmt::format("{:02X}", static_cast<unsigned char>(byte));
  return hex;
}

// One course's scores, or those of one kind that have no course.
struct Board {
  std::optional<std::int64_t> course;
  std::string name;
  std::string kind;
};

enum Selected { kPlayerId, kPlayer, kScore, kKind, kRuns, kMade, kDate, kId, kUnranked };

// CROSS JOIN keeps `scores` the outer loop, so its index gives the order and the best need no sorting.
constexpr std::string_view kSelect =
    "SELECT player_id, name, score, kind, runs, made, date, scores.id, unranked "
    "FROM scores CROSS JOIN players ON players.id = player_id WHERE course_id IS ?1 AND ";
constexpr std::string_view kRanked = "unranked IS NULL AND kind = ?2 ORDER BY score * direction, scores.id";
constexpr std::string_view kOthers = "unranked IS NOT NULL AND (?1 NOT NULL OR kind = ?2) ORDER BY scores.id";

std::vector<Board> boardsOf(Connection& database, const std::optional<std::string>& course) {
  if (course) findNamed(database, "course", *course);
  std::vector<Board> boards;
  Statement row(database, "SELECT id, name, kind FROM courses WHERE ?1 IS NULL OR name = ?1 ORDER BY name",
                course);
  while (row.next()) boards.push_back({row.integer(0), row.text(1), row.text(2)});
  if (course) return boards;
  for (const Kind* kind : allKinds()) boards.push_back({std::nullopt, "", std::string(kind->name)});
  return boards;
}

std::string_view unitOf(std::string_view kindName) {
  const auto kind = std::ranges::find(allKinds(), kindName, &Kind::name);
  return kind == allKinds().end() ? "" : (*kind)->score.unit;
}

void addScore(Listing& listing, const Board& board, const Statement& row, std::int64_t place) {
  listing.add(board.course && row.isNull(kUnranked) ? Word{CellType::Copied, std::to_string(place)} : Word());
  listing.add(row, kPlayer);
  listing.add({CellType::Text, board.name});
  listing.add(row, kScore);
  listing.add({CellType::Text, std::string(unitOf(row.text(kKind)))});
  for (const int column : {kRuns, kMade, kDate, kId}) listing.add(row, column);
}

}  // namespace

Listing::Listing(const std::vector<std::string>& columns) {
  for (const std::string& name : columns) schema_.push_back({name, CellType::Mixed});
}

Listing::Listing(Statement&& rows) {
  const int width = sqlite3_column_count(rows.handle());
  for (int column = 0; column < width; ++column)
    schema_.push_back({sqlite3_column_name(rows.handle(), column), CellType::Mixed});
  while (rows.next()) {
    for (int column = 0; column < width; ++column) add(rows, column);
  }
}

void Listing::add(const Word& cell) {
  cells_.append(1, static_cast<char>(cell.type)).append(cell.text.c_str()).push_back('\0');
  if (!holdsWords(cell.type)) numbers_.push_back(cell.number);
  if (cells_.size() + numbers_.size() * sizeof(double) <= kMostMegabytes << 20) return;
  throw InputError(fmt::format("the list is over {} MB; shorten it with --top or LIMIT", kMostMegabytes));
}

void Listing::add(const Statement& row, int column) {
  switch (sqlite3_column_type(row.handle(), column)) {
    case SQLITE_INTEGER:  // as its digits, which may be more than a double holds
      return add({CellType::Copied, std::to_string(row.integer(column))});
    case SQLITE_FLOAT:
      return add({CellType::Measured, "", row.real(column)});
    default:
      return add({CellType::Text, textOrHex(row.text(column))});
  }
}

void Listing::write(TableSink& sink) const {
  constexpr std::size_t kCellsInBlock = 2048;
  sink.begin(schema_);
  ColumnBlock block(schema_);
  auto number = numbers_.begin();
  for (std::size_t at = 0; at < cells_.size();) {
    for (BlockColumn& column : block.columns) {
      Word cell{static_cast<CellType>(cells_[at]), &cells_[at + 1]};
      at += cell.text.size() + 2;
      if (!holdsWords(cell.type)) cell.number = *number++;
      std::isfinite(cell.number) ? column.add(std::move(cell)) : column.addEmpty();
    }
    if (block.rows() * schema_.size() < kCellsInBlock) continue;
    sink.write(block);
    block.clear();
  }
  sink.write(block);
}

Listing listPlayers(Connection& database) {
  return Listing(Statement(database,
                           "SELECT name, ifnull(total, 0) AS scores, added FROM players "
                           "LEFT JOIN (SELECT player_id, count(*) AS total FROM scores GROUP BY player_id) "
                           "ON player_id = id ORDER BY name"));
}

Listing listCourses(Connection& database) {
  return Listing(Statement(
      database,
      "SELECT name, kind, (SELECT count(*) FROM course_files WHERE course_id = courses.id) AS files, "
      "(SELECT count(*) FROM scores WHERE course_id = courses.id AND unranked IS NULL) AS ranked, "
      "added FROM courses ORDER BY name"));
}

Listing listColumns(Connection& database) {
  return Listing(Statement(database,
                           "SELECT t.name AS 'table', c.name AS 'column', c.type "
                           "FROM sqlite_master AS t, pragma_table_info(t.name) AS c "
                           "WHERE t.type = 'table' ORDER BY t.rowid, c.cid"));
}

Listing listScores(Connection& database, const ScoreFilter& filter) {
  std::vector<std::string> columns{"rank", "player", "course", "score", "unit", "runs", "made", "date", "id"};
  if (filter.withUnranked) columns.emplace_back("unranked");
  Listing listing(columns);
  const std::int64_t player = filter.player ? findNamed(database, "player", *filter.player) : 0;
  for (const Board& board : boardsOf(database, filter.course)) {
    std::uint64_t listed = 0;
    const auto list = [&](std::string_view condition) {
      Statement row(database, std::string(kSelect).append(condition), board.course, board.kind);
      for (std::int64_t place = 1; listed < filter.top && row.next(); ++place) {
        if (filter.player && row.integer(kPlayerId) != player) continue;
        addScore(listing, board, row, place);
        if (filter.withUnranked) listing.add(row, kUnranked);
        ++listed;
      }
    };
    list(kRanked);
    if (filter.withUnranked) list(kOthers);
  }
  return listing;
}

}  // namespace carom
