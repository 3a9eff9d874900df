#include "geometry/quadtree.hpp"

#include <array>

namespace carom {
namespace {

constexpr std::uint32_t kLeafItems = 8;
constexpr int kDeepest = 40;  // ends the splitting of items that share a centre

}  // namespace

Quadtree::Quadtree(const std::vector<Rect>& rects) {
  items_.reserve(rects.size());
  for (const Rect& rect : rects) items_.push_back({rect, static_cast<std::uint32_t>(items_.size())});
  nodes_.push_back({{}, 0, static_cast<std::uint32_t>(items_.size())});
  split(0, 0);
}

void Quadtree::split(std::uint32_t node, int depth) {
  const auto begin = items_.begin() + nodes_[node].begin;
  const auto end = items_.begin() + nodes_[node].end;
  Rect centers;
  for (auto item = begin; item != end; ++item) {
    nodes_[node].bounds.include(item->rect);
    centers.include(Rect::around(item->rect.center(), 0));
  }
  if (end - begin <= kLeafItems || depth == kDeepest) return;

  // A stable partition gives the same order of items with every standard library.
  const Vec2 middle = centers.center();
  const auto isWest = [&](const Item& item) { return item.rect.center().x < middle.x; };
  const auto isSouth = [&](const Item& item) { return item.rect.center().y < middle.y; };
  const auto east = std::stable_partition(begin, end, isWest);
  const std::array cuts{begin, std::stable_partition(begin, east, isSouth), east,
                        std::stable_partition(east, end, isSouth), end};

  const auto firstChild = static_cast<std::uint32_t>(nodes_.size());
  const auto place = [&](int cut) { return static_cast<std::uint32_t>(cuts[cut] - items_.begin()); };
  nodes_[node].firstChild = firstChild;
  for (int i = 0; i < 4; ++i) nodes_.push_back({{}, place(i), place(i + 1)});
  for (int i = 0; i < 4; ++i) split(firstChild + i, depth + 1);
}

}  // namespace carom
