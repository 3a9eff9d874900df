#include "commands/store/scores.hpp"

namespace carom {

void addEntry(Connection& database, Entry& entry) {
  database.transact([&] {
    Statement row(database,
                  "INSERT INTO scores (player_id, course_id, scenario, kind, direction, engine, revision, "
                  "score, runs, made, unranked) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  entry.player, entry.course, entry.scenario, entry.kind, entry.direction, entry.engine,
                  entry.revision, entry.score.value, entry.score.runs, entry.score.made, entry.unranked);
    entry.id = row.insert();
    const char* sql = "INSERT INTO score_flags (score_id, position, flag, value) VALUES (?, ?, ?, ?)";
    for (std::size_t i = 0; i < entry.flags.size(); ++i)
      Statement(database, sql, entry.id, i, entry.flags[i].name, entry.flags[i].value).insert();
    saveFiles(database, "score", entry.id, entry.files);
  });
}

std::optional<Entry> entryAfter(Connection& database, std::int64_t id) {
  Statement row(database,
                "SELECT id, player_id, course_id, scenario, kind, direction, engine, revision, "
                "score, runs, made, unranked FROM scores WHERE id > ? ORDER BY id LIMIT 1",
                id);
  if (!row.next()) return std::nullopt;
  Entry entry{row.integer(0), row.integer(1)};
  if (!row.isNull(2)) entry.course = row.integer(2);
  if (!row.isNull(3)) entry.scenario = row.text(3);
  entry.kind = row.text(4);
  entry.direction = row.integer(5);
  entry.engine = row.text(6);
  entry.revision = row.integer(7);
  if (!row.isNull(8)) entry.score.value = row.real(8);
  entry.score.runs = row.integer(9);
  entry.score.made = row.integer(10);
  if (!row.isNull(11)) entry.unranked = row.text(11);

  Statement flag(database, "SELECT flag, value FROM score_flags WHERE score_id = ? ORDER BY position",
                 entry.id);
  while (flag.next()) entry.flags.push_back({flag.text(0), flag.text(1)});
  entry.files = loadFiles(database, "score", entry.id);
  return entry;
}

std::int64_t rankOf(Connection& database, const Entry& entry) {
  Statement row(database,
                "SELECT count(*) FROM scores WHERE unranked IS NULL AND course_id = ?1 AND kind = ?2 "
                "AND score * direction <= ?3 * ?4 AND (score <> ?3 OR id <= ?5)",
                entry.course, entry.kind, entry.score.value, entry.direction, entry.id);
  return row.first().value_or(0);
}

}  // namespace carom
