#include "fit/data_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "fit/capture_export.hpp"
#include "fit/data_column.hpp"
#include "scenario/values.hpp"
#include "support/counted.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace carom::fit {
namespace {

// Sorts a table's rows into the groups of --by.
class Grouper {
 public:
  Grouper(const TableReader& table, const std::string& by, Measurements& data) : table_(table), data_(data) {
    if (by.empty()) return;
    column_ = columnNamed(table, by, "--by").index;
    data.by = by;
  }

  bool isBy(std::size_t column) const { return column_ == column; }

  // The present row's group, with the row added. Null for a row that is passed over.
  Group* add(const std::vector<double>& measured, bool isGap) {
    const std::string name = column_ ? table_.portableText(*column_) : "";
    if (isGap || (column_ && name.empty())) {
      if (gaps_++ == 0) firstGap_ = table_.line();
      return nullptr;
    }
    const auto [found, isNew] = places_.try_emplace(name, data_.groups.size());
    if (isNew) data_.groups.push_back({name});
    Group& group = data_.groups[found->second];
    group.lines.push_back(table_.line());
    group.measured.insert(group.measured.end(), measured.begin(), measured.end());
    return &group;
  }

  void finish() {
    if (data_.groups.empty())
      throw InputError(data_.source + (gaps_ > 0 ? ": too few points: every row has a gap"
                                                 : ": too few points: it has no rows"));
    if (gaps_ > 0)
      data_.notes.push_back(
          fmt::format("{}:{}: passed over {} with a gap", data_.source, firstGap_,
                      gaps_ == 1 ? "this row" : "this and " + counted(gaps_ - 1, "more row")));
  }

 private:
  const TableReader& table_;
  Measurements& data_;
  std::optional<std::size_t> column_;
  std::map<std::string, std::size_t> places_;
  std::size_t gaps_ = 0;
  int firstGap_ = 0;
};

struct TrackKey {
  std::string_view name;
  std::string_view unit;
  std::string_view other;  // what some tracking programs call it
};

constexpr std::array<TrackKey, 6> kTrackKeys{{{"t", "s", "time"},
                                              {"x", "m", "tx"},
                                              {"y", "m", "ty"},
                                              {"z", "m", "tz"},
                                              {"px", "px", "pixelx"},
                                              {"py", "px", "pixely"}}};

using TrackColumns = std::array<std::optional<DataColumn>, kTrackKeys.size()>;

// A column that --map has given to one key is not found by its name for another.
TrackColumns findTrackColumns(const TableReader& table, const TrackFormat& format) {
  TrackColumns found;
  for (const auto& [name, word] : format.columns) {
    const auto* key = std::find_if(kTrackKeys.begin(), kTrackKeys.end(),
                                   [&wanted = name](const TrackKey& k) { return k.name == wanted; });
    if (key == kTrackKeys.end())
      throw InputError(fmt::format(
          "--map: found {}; a track has t, x, y, z, px and py. Columns feed paths only with --match",
          excerpt(name)));
    found[key - kTrackKeys.begin()] = DataColumn(table, columnNamed(table, word, "--map"), name, key->unit);
  }
  const bool mapsPositions = found[1] || found[2] || found[3];
  const bool mapsPixels = found[4] || found[5];
  for (std::size_t i = 0; i < found.size(); ++i) {
    auto column = findHeader(table, kTrackKeys[i].name);
    if (!column) column = findHeader(table, kTrackKeys[i].other);
    const bool taken = std::any_of(found.begin(), found.end(),
                                   [&](const auto& other) { return other && other->index() == column; });
    const bool otherForm = i > 0 && (i < 4 ? mapsPixels && !mapsPositions : mapsPositions && !mapsPixels);
    if (!found[i] && column && !taken && !otherForm)
      found[i].emplace(table, columnNamed(table, table.columns()[*column].header, "--data"),
                       kTrackKeys[i].name, kTrackKeys[i].unit);
  }
  return found;
}

[[noreturn]] void refuseTrackColumns(const TableReader& table, const CaptureTable& capture,
                                     const TrackColumns& found) {
  const std::string_view missing = !found[0] ? "t" : found[4] ? "py" : found[5] ? "px" : "x";
  std::vector<std::string> headers;
  for (const TableColumn& column : table.columns()) headers.push_back(column.header);
  const std::string advice = capture.objects.size() > 1 && capture.followed.empty()
                                 ? "It tracks " + joinText(capture.objects) + "; choose one with"
                                 : "For a table of shots use --match. Otherwise name the column with";
  throw InputError(
      fmt::format("{}: there is no column \"{}\"; a track has t and any of x, y and z, or t, px and py. {} "
                  "--map {}=COLUMN. "
                  "The columns are {:.400}",
                  table.place(), missing, advice, missing, joinText(headers)));
}

// Where a channel's numbers come from.
struct ChannelSource {
  DataColumn column;
  double sign = 1;
};

std::vector<ChannelSource> findChannels(const TrackColumns& columns, UpAxis up, Measurements& data) {
  const bool pixels = data.form == Measurements::Form::Pixels;
  const std::size_t first = pixels ? 4 : 1;
  const std::size_t end = pixels ? 6 : 4;
  std::vector<ChannelSource> sources;
  for (std::size_t to = first; to < end; ++to) {
    for (std::size_t from = first; from < end; ++from) {
      const TurnedColumn turned = turnColumn(kTrackKeys[from].name, up);
      if (!columns[from] || turned.name != kTrackKeys[to].name) continue;
      data.channels.push_back({turned.name, std::string(kTrackKeys[to].unit), to - first});
      sources.push_back({*columns[from], turned.sign});
    }
  }
  return sources;
}

void addTime(Group& track, double t, const TableReader& table, const Measurements& data) {
  if (!track.times.empty() && t < track.times.back()) {
    throw InputError(
        fmt::format("{}: the time {} is out of order, since line {} has {}; times must rise{}", table.place(),
                    formatNumber(t), track.lines[track.size() - 2], formatNumber(track.times.back()),
                    data.by.empty() ? ". If the file holds several tracks, name their column with --by"
                                    : " within each track"));
  }
  track.times.push_back(t);
}

void startAtRelease(Group& track, const Measurements& data) {
  const double release = track.times.front();
  for (double& t : track.times) t -= release;
  if (track.size() > 1 && (track.times.back() == 0 || track.times.back() >= kLongestRun)) {
    throw InputError(
        fmt::format("{}: this track lasts {} s; expected more than 0 and less than {}. A unit goes in the "
                    "header, as in \"t (ms)\"",
                    data.place(track), formatNumber(track.times.back()), formatNumber(kLongestRun)));
  }
}

Channel channelOf(const Match& match, const Kind& kind) {
  std::vector<std::string> names{"time"};
  if (match.outcome == "time") return {"time", "s", kind.columns.size()};
  for (std::size_t i = 0; i < kind.columns.size(); ++i) {
    const Column& column = kind.columns[i];
    if (column.type == ColumnType::Text) continue;
    if (column.name == match.outcome) return {match.outcome, std::string(column.unit), i};
    names.emplace_back(column.name);
  }
  throw InputError(fmt::format("--match: {} is not a number among the outcomes of {}; {}",
                               excerpt(match.outcome), kind.name, suggestion(match.outcome, names)));
}

// A bare number is in the column's unit.
double deviationOf(const Match& match, const std::string& columnUnit, const Channel& channel) {
  const std::string text =
      parseNumber(match.deviation) ? match.deviation + " " + columnUnit : match.deviation;
  return requireNumber(jsonOrText(trimmed(text), std::make_shared<const std::string>("--match")),
                       "the SD of " + channel.name, {channel.unit, 1e-12, 1e12});
}

}  // namespace

Measurements readTracks(const std::shared_ptr<const InputFile>& file, const std::string& by,
                        const TrackFormat& format) {
  const CaptureTable capture = flattenCapture(file);
  TableReader table(*capture.file);
  const TrackColumns columns = findTrackColumns(table, format);
  const bool hasPositions = columns[1] || columns[2] || columns[3];
  const bool hasPixels = columns[4] && columns[5];
  if (!columns[0] || (!hasPositions && !hasPixels)) refuseTrackColumns(table, capture, columns);
  const bool pixels = hasPixels && (!hasPositions || format.prefersPixels);
  if (pixels && format.up != UpAxis::Z)
    throw InputError("--up: turns x, y and z, but this track is of pixels; turn the camera instead");

  Measurements data{pixels ? Measurements::Form::Pixels : Measurements::Form::Positions, file->label()};
  data.body = format.body;
  if (capture.objects.size() > 1 && !capture.followed.empty() && format.columns.empty())
    data.notes.push_back(fmt::format("{}: following {}", data.source, excerpt(capture.followed)));
  const std::vector<ChannelSource> sources = findChannels(columns, format.up, data);

  // In carom's own frames, the rows of several bodies alternate.
  Grouper grouper(table, by, data);
  const std::optional<std::size_t> bodies = findHeader(table, "body");
  std::string body = format.body;
  std::vector<double> measured;
  while (table.next()) {
    if (bodies && !grouper.isBy(*bodies)) {
      if (body.empty() && table.text(*bodies) != "camera") body = table.text(*bodies);
      if (table.text(*bodies) != body) continue;
    }
    const double t = columns[0]->number();
    measured.clear();
    for (const ChannelSource& source : sources) measured.push_back(source.sign * source.column.number());
    const bool isGap = std::isnan(t) ||
                       std::any_of(measured.begin(), measured.end(), [](double v) { return std::isnan(v); });
    if (Group* track = grouper.add(measured, isGap)) addTime(*track, t, table, data);
  }
  grouper.finish();
  data.notes.insert(data.notes.end(), table.notes().begin(), table.notes().end());
  for (Group& track : data.groups) startAtRelease(track, data);
  return data;
}

Measurements readShots(const InputFile& file, const std::string& by, const std::vector<Match>& matches,
                       const Kind& kind, std::vector<std::string>& matched) {
  TableReader table(file);
  Measurements data{Measurements::Form::Results, file.label()};
  std::vector<DataColumn> columns;
  for (const Match& match : matches) {
    Channel channel = channelOf(match, kind);
    for (const Channel& other : data.channels) {
      if (other.name == channel.name)
        throw InputError(fmt::format("--match: {} is matched twice", channel.name));
    }
    const MappedColumn column = columnNamed(table, match.column, "--match");
    columns.emplace_back(table, column, channel.name, channel.unit);
    if (!match.deviation.empty()) channel.weight = 1 / deviationOf(match, column.unit, channel);
    data.channels.push_back(channel);
    matched.push_back(table.columns()[columns.back().index()].header);
  }
  Grouper grouper(table, by, data);
  for (std::uint64_t row = 0; table.next(); ++row) {
    std::vector<double> measured;
    measured.reserve(columns.size());
    for (const DataColumn& column : columns) measured.push_back(column.number());
    const bool isGap = std::all_of(measured.begin(), measured.end(), [](double v) { return std::isnan(v); });
    if (Group* group = grouper.add(measured, isGap)) group->rows.push_back(row);
  }
  grouper.finish();
  return data;
}

}  // namespace carom::fit
