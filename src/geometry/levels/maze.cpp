#include "geometry/levels/maze.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "base/text/strings.hpp"
#include "base/text/text.hpp"
#include "geometry/levels/words.hpp"

namespace carom {
namespace {

constexpr std::size_t kCellWidth = 4;  // characters, with one post

[[noreturn]] void failTooLarge(std::string_view label, int line) {
  failAt(label, line, fmt::format("the maze is too large; the limit is {0} by {0} cells", kMaxMazeSide));
}

// The micromouse formats that list each cell's four walls: binary .maz, and .num, with a line for each cell.

constexpr int kNorth = 1;
constexpr int kEast = 2;
constexpr int kSouth = 4;
constexpr int kWest = 8;

struct WalledCell {
  int x = 0;
  int y = 0;
  int walls = 0;
  int line = 0;
};

Maze mazeOfCells(const std::vector<WalledCell>& cells, std::string_view label) {
  Maze maze;
  for (const WalledCell& cell : cells) {
    maze.width = std::max(maze.width, cell.x + 1);
    maze.height = std::max(maze.height, cell.y + 1);
  }
  const int width = maze.width;
  const int height = maze.height;
  std::vector<const WalledCell*> grid(static_cast<std::size_t>(width) * height);
  for (const WalledCell& cell : cells) {
    const WalledCell*& place = grid[cell.y * width + cell.x];
    if (place)
      failAt(label, cell.line,
             fmt::format("the cell ({}, {}) was given on line {} too", cell.x, cell.y, place->line));
    place = &cell;
  }
  if (const int at = static_cast<int>(std::find(grid.begin(), grid.end(), nullptr) - grid.begin());
      at < width * height)
    failAt(label, 0,
           fmt::format("the maze is {} by {}, but lacks the cell ({}, {})", width, height, at % width,
                       at / width));

  // The wall between (x, y) and the cell before it, as both of them tell it.
  const auto wall = [&](int x, int y, int side) {
    const int beforeX = side == kWest ? x - 1 : x;
    const int beforeY = side == kWest ? y : y - 1;
    const WalledCell* here = x < width && y < height ? grid[y * width + x] : nullptr;
    const WalledCell* before = beforeX >= 0 && beforeY >= 0 ? grid[beforeY * width + beforeX] : nullptr;
    const bool fromHere = here && (here->walls & side) != 0;
    const bool fromBefore = before && (before->walls & (side == kWest ? kEast : kNorth)) != 0;
    if (here && before && fromHere != fromBefore) {
      failAt(label, here->line,
             fmt::format("the cells ({}, {}) and ({}, {}) disagree on the wall between them", beforeX,
                         beforeY, x, y));
    }
    return fromHere || fromBefore;
  };
  for (int y = 0; y <= height; ++y) {
    for (int x = 0; x < width; ++x) maze.southWalls.push_back(wall(x, y, kSouth));
    for (int x = 0; y < height && x <= width; ++x) maze.westWalls.push_back(wall(x, y, kWest));
  }
  // Neither format marks anything, so the contest's rule holds: from the south-west corner to the middle.
  maze.start = Maze::Cell{};
  for (int y = height / 2; y >= (height - 1) / 2; --y) {
    for (int x = (width - 1) / 2; x <= width / 2; ++x) maze.goals.push_back({x, y});
  }
  return maze;
}

// These two are null if the content is not of that format, and throw InputError if it is but is unsound.
std::optional<Maze> readMaz(const InputFile& file) {
  const std::string& bytes = file.bytes();
  if (!isBinaryMaze(bytes)) return std::nullopt;
  const int side = bytes.size() == 1024 ? 32 : 16;
  if (std::ssize(bytes) != side * side)
    failAt(
        file.label(), 0,
        fmt::format("found {} bytes; a binary .maz maze has 256, or 1024 for 32 by 32 cells", bytes.size()));
  std::vector<WalledCell> cells;
  cells.reserve(bytes.size());
  for (int i = 0; i < side * side; ++i) cells.push_back({i / side, i % side, bytes[i] & 15});
  return mazeOfCells(cells, file.label());
}

std::optional<Maze> readNum(std::string_view text, std::string_view label) {
  std::vector<WalledCell> cells;
  for (Lines lines(text); lines.next();) {
    Words words{lines.text(), label, lines.number()};
    const std::string_view first = Words(words).next();
    if (first.empty()) continue;
    if (cells.empty() && !isDigit(first.front())) return std::nullopt;
    if (std::ssize(cells) == std::ptrdiff_t{kMaxMazeSide} * kMaxMazeSide) failTooLarge(label, lines.number());
    WalledCell cell{words.integer("a cell's x", 0, kMaxMazeSide - 1),
                    words.integer("a cell's y", 0, kMaxMazeSide - 1), 0, lines.number()};
    for (const int side : {kNorth, kEast, kSouth, kWest})
      cell.walls |= side * words.integer("a wall, in the order N E S W", 0, 1);
    words.expectEnd();
    cells.push_back(cell);
  }
  return cells.empty() ? std::nullopt : std::optional(mazeOfCells(cells, label));
}

struct Row {
  std::string_view text;
  int line;
};

class MazeReader {
 public:
  explicit MazeReader(const InputFile& file) : text_(file), label_(file.label()) {}

  Maze read() {
    collectRows();
    measure();
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      checkLength(rows_[i]);
      const int y = maze_.height - static_cast<int>((i + 1) / 2);
      i % 2 == 0 ? readPosts(rows_[i], y) : readCells(rows_[i], y);
    }
    if (rows_.size() % 2 == 0 || rows_.size() == 1)
      failAt(label_, rows_.back().line,
             "the maze ends too soon; a line of cells needs a line of posts on each side");
    return std::move(maze_);
  }

 private:
  void collectRows() {
    for (Lines lines(text_.view()); lines.next();) {
      const std::string_view content = trimmed(lines.text());
      // A line of cells with no wall at all is blank, but has its full length.
      const bool cells = rows_.size() % 2 == 1 && lines.text().size() >= trimmed(rows_[0].text).size();
      if ((content.empty() && !cells) || content.starts_with('#')) continue;
      if (rows_.size() > 2 * kMaxMazeSide + 1) failTooLarge(label_, lines.number());
      rows_.push_back({lines.text(), lines.number()});
    }
    if (rows_.empty()) failAt(label_, 0, "the maze is empty; expected lines like o---o---o");
    if (trimmed(rows_.back().text).empty()) rows_.pop_back();
  }

  void measure() {
    const Row& first = rows_.front();
    indent_ = first.text.find_first_not_of(" \t");
    length_ = trimmed(first.text).size();
    if (length_ > kCellWidth * kMaxMazeSide + 1 || rows_.size() > 2 * kMaxMazeSide + 1)
      failTooLarge(label_, first.line);
    if (length_ % kCellWidth != 1 || length_ == 1) {
      failAt(label_, first.line,
             "expected a maze's top line, like o---o---o (4 characters a cell and 1 more), but found " +
                 excerpt(first.text));
    }
    maze_.width = static_cast<int>(length_ / kCellWidth);
    maze_.height = static_cast<int>(rows_.size() / 2);
    maze_.southWalls.resize(static_cast<std::size_t>(maze_.width) * (maze_.height + 1));
    maze_.westWalls.resize(static_cast<std::size_t>(maze_.width + 1) * maze_.height);
  }

  void checkLength(const Row& row) const {
    const std::size_t end = indent_ + length_;
    if (row.text.size() >= end && trimmed(row.text.substr(end)).empty() &&
        trimmed(row.text.substr(0, indent_)).empty())
      return;
    failAt(label_, row.line,
           fmt::format("the maze is ragged: this line has {} characters, but line {} has {}", row.text.size(),
                       rows_.front().line, end));
  }

  std::string_view part(const Row& row, int x, std::size_t offset, std::size_t size) const {
    return row.text.substr(indent_ + kCellWidth * x + offset, size);
  }

  void readPosts(const Row& row, int y) {
    for (int x = 0; x <= maze_.width; ++x) {
      const std::string_view post = part(row, x, 0, 1);
      if (post != "o" && post != "O" && post != "+") failExpecting(row, post, "a post, o or +");
      if (x == maze_.width) break;
      const std::string_view wall = part(row, x, 1, 3);
      if (wall != "---" && wall != "   ") failExpecting(row, wall, "a wall, ---, or three spaces");
      maze_.southWalls[y * maze_.width + x] = wall == "---";
    }
  }

  void readCells(const Row& row, int y) {
    for (int x = 0; x <= maze_.width; ++x) {
      const std::string_view wall = part(row, x, 0, 1);
      if (wall != "|" && wall != " ") failExpecting(row, wall, "a wall, |, or a space");
      maze_.westWalls[y * (maze_.width + 1) + x] = wall == "|";
      if (x == maze_.width) break;
      const std::string_view mark = trimmed(part(row, x, 1, 3));
      if (equalIgnoringCase(mark, "G")) {
        maze_.goals.push_back({x, y});
      } else if (equalIgnoringCase(mark, "S")) {
        if (maze_.start) failExpecting(row, mark, "only one start in the maze");
        maze_.start = Maze::Cell{x, y};
      } else if (!mark.empty()) {
        failExpecting(row, mark, "S, G or spaces in a cell");
      }
    }
  }

  [[noreturn]] void failExpecting(const Row& row, std::string_view found, std::string_view expected) const {
    failAt(label_, row.line,
           fmt::format("found {} in column {}; expected {}", excerpt(found),
                       found.data() - row.text.data() + 1, expected));
  }

  Text text_;
  std::string_view label_;
  std::vector<Row> rows_;
  std::size_t indent_ = 0;
  std::size_t length_ = 0;
  Maze maze_;
};

}  // namespace

// The bits above the walls are a mouse's own marks. A file with them is known by its outer walls.
bool isBinaryMaze(std::string_view bytes) {
  const int side = bytes.size() == 1024 ? 32 : 16;
  bool walled = std::ssize(bytes) == side * side;
  for (int i = 0; walled && i < side; ++i)
    walled = (bytes[i] & kWest) != 0 && (bytes[side * i + side - 1] & kNorth) != 0;
  const auto isWalls = [](unsigned char byte) { return byte < 16; };
  return walled || (bytes.size() >= 16 && std::all_of(bytes.begin(), bytes.end(), isWalls));
}

Maze readMaze(const InputFile& file) {
  std::optional<Maze> maze = readMaz(file);
  if (!maze) maze = readNum(Text(file).view(), file.label());
  return maze ? std::move(*maze) : MazeReader(file).read();
}

}  // namespace carom
