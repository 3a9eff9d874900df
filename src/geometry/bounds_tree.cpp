#include "geometry/bounds_tree.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostCached = 1 << 14;  // items, whose tree stays near the CPU
constexpr int kMostFetched = 32;              // items

}  // namespace

struct BoundsTree::Entry {
  Vec3 middle;
  std::uint32_t item;
};

BoundsTree::BoundsTree(const std::vector<Bounds>& items, std::uint32_t leafSize) {
  if (items.empty()) return;
  std::vector<Entry> entries;
  entries.reserve(items.size());
  for (std::uint32_t i = 0; i < items.size(); ++i)
    entries.push_back({0.5 * (items[i].low + items[i].high), i});
  items_.reserve(items.size());
  build(entries.data(), entries.data() + entries.size(), items, leafSize);
}

void BoundsTree::build(Entry* first, Entry* last, const std::vector<Bounds>& items, std::uint32_t leafSize) {
  const std::size_t index = nodes_.size();
  nodes_.emplace_back();
  Node node;
  if (last - first <= leafSize) {
    std::ranges::sort(first, last, {}, &Entry::item);
    node.link = static_cast<std::uint32_t>(items_.size());
    for (; first != last; ++first, ++node.count) {
      items_.push_back(first->item);
      node.bounds.add(items[first->item]);
    }
  } else {
    Bounds middles;
    for (const Entry* entry = first; entry != last; ++entry) middles.add(entry->middle);
    const int axis = middles.longestAxis();
    Entry* const half = first + (last - first) / 2;
    std::nth_element(first, half, last, [axis](const Entry& a, const Entry& b) {
      return a.middle[axis] != b.middle[axis] ? a.middle[axis] < b.middle[axis] : a.item < b.item;
    });
    node.axis = axis;
    node.fetches =
        items.size() > kMostCached && last - first > kMostFetched / 2 && last - first <= kMostFetched;
    node.firstPlace = items_.size();
    node.split = half->middle[axis];
    build(first, half, items, leafSize);
    node.link = static_cast<std::uint32_t>(nodes_.size());
    build(half, last, items, leafSize);
    node.bounds = nodes_[index + 1].bounds;
    node.bounds.add(nodes_[node.link].bounds);
  }
  nodes_[index] = node;
}

}  // namespace carom
