#pragma once
// A balanced tree of boxes that move. A move refits one branch, and now and then the whole is sorted anew, so
// that on average each costs the logarithm of their number.

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "geometry/solids.hpp"

namespace carom {

class MovingTree {
 public:
  void reset(std::size_t count) {
    boxes_.assign(count, {});
    order_.resize(count);
    std::iota(order_.begin(), order_.end(), 0);
    places_ = order_;
    leaves_ = std::bit_ceil((count + kLeaf - 1) / kLeaf);
    nodes_.assign(2 * leaves_, {});
    moves_ = 3 * count;  // so that it is sorted once each has a place
  }

  void move(std::size_t item, const Bounds& box) {
    boxes_[item] = box;
    if (leaves_ == 1) return;
    if (++moves_ % (4 * boxes_.size()) == 0) return sort(1, 0, leaves_ * kLeaf);
    for (std::size_t node = leaves_ + places_[item] / kLeaf; node > 0; node /= 2) refit(node);
  }

  // Calls `visit(item)` for each whose box meets this one, in no fixed order.
  template <class Visit>
  void search(const Bounds& box, const Visit& visit, std::size_t node = 1) const {
    if (node < leaves_) {
      for (const std::size_t child : {2 * node, 2 * node + 1}) {
        if (overlap(nodes_[child], box)) search(box, visit, child);
      }
      return;
    }
    for (const std::size_t item : itemsOf(node)) {
      if (overlap(boxes_[item], box)) visit(item);
    }
  }

 private:
  static constexpr std::size_t kLeaf = 16;

  static bool overlap(const Bounds& a, const Bounds& b) { return meets(a.low, a.high, b.low, b.high); }

  std::span<const std::size_t> itemsOf(std::size_t leaf) const {
    const std::size_t first = std::min((leaf - leaves_) * kLeaf, order_.size());
    return std::span(order_).subspan(first, std::min(kLeaf, order_.size() - first));
  }

  void refit(std::size_t node) {
    Bounds& bounds = nodes_[node] = node < leaves_ ? nodes_[2 * node] : Bounds();
    if (node < leaves_) return bounds.add(nodes_[2 * node + 1]);
    for (const std::size_t item : itemsOf(node)) bounds.add(boxes_[item]);
  }

  void sort(std::size_t node, std::size_t first, std::size_t room) {
    const auto at = [this](std::size_t place) {
      return order_.begin() + static_cast<std::ptrdiff_t>(std::min(place, order_.size()));
    };
    if (node >= leaves_) {
      for (auto item = at(first); item != at(first + room); ++item) places_[*item] = item - order_.begin();
      return refit(node);
    }
    Bounds all;
    for (auto item = at(first); item != at(first + room); ++item) all.add(boxes_[*item]);
    const int axis = all.longestAxis();
    std::nth_element(at(first), at(first + room / 2), at(first + room),
                     [&](std::size_t a, std::size_t b) { return boxes_[a].low[axis] < boxes_[b].low[axis]; });
    sort(2 * node, first, room / 2);
    sort(2 * node + 1, first + room / 2, room / 2);
    refit(node);
  }

  std::vector<Bounds> boxes_;        // by item
  std::vector<std::size_t> order_;   // the items, leaf by leaf
  std::vector<std::size_t> places_;  // of each item in that order
  std::vector<Bounds> nodes_;        // the children of n are 2n and 2n + 1
  std::size_t leaves_ = 1;
  std::size_t moves_ = 0;
};

}  // namespace carom
