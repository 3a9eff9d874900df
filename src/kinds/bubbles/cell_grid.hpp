#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "base/math/vec.hpp"

namespace carom::bubbles {

inline constexpr std::uint32_t kNobody = UINT32_MAX;

// Square cells over the circle, each wider than a bubble, so only bubbles in adjoining cells can touch.
class CellGrid {
 public:
  struct Crossing {
    double after = kInfinity;
    int axis = 0;
    int step = 0;  // -1 or 1
  };

  // For `count` bubbles whose centres stay within `reach` (m) of the origin.
  void reset(std::uint32_t count, double reach, double diameter) {
    // Three cells to two bubbles balance crossings against pairs to try. Under four cells a side, nearly all
    // would adjoin anyway.
    const double fitting = 2 * reach / (diameter * 1.001);
    side_ = static_cast<int>(std::min(fitting, std::sqrt(1.5 * count)));
    if (side_ < 4) side_ = 1;
    stride_ = side_ + 2;
    reach_ = reach;
    width_ = 2 * reach / side_;
    firsts_.assign(static_cast<std::size_t>(stride_) * stride_, kNobody);
    members_.assign(count, Member{});
    gathered_.resize(count + 1);
  }

  void insert(std::uint32_t bubble, const Vec2& position) {
    for (const int axis : {0, 1}) {
      const double place = std::clamp((position[axis] + reach_) / width_, 0.0, side_ - 1.0);
      members_[bubble].place[axis] = static_cast<int>(place);
    }
    link(bubble);
  }

  void move(std::uint32_t bubble, const Crossing& crossing) {
    unlink(bubble);
    members_[bubble].place[crossing.axis] += crossing.step;
    link(bubble);
  }

  // Where the bubble leaves its cell, on the line from `position`, which may lie some cells back.
  Crossing nextCrossing(std::uint32_t bubble, const Vec2& position, const Vec2& velocity) const {
    Crossing first;
    for (const int axis : {0, 1}) {
      const bool rising = velocity[axis] > 0;
      const int line = members_[bubble].place[axis] + (rising ? 1 : 0);
      if (velocity[axis] == 0 || line == 0 || line == side_) continue;
      const double after = (line * width_ - reach_ - position[axis]) / velocity[axis];
      if (after < first.after) first = {after, axis, rising ? 1 : -1};
    }
    return first;
  }

  // All in the nine cells around the bubble, itself included. The list lasts until the next call.
  std::span<const std::uint32_t> around(std::uint32_t bubble) {
    const int cell = cellOf(members_[bubble]);
    return gather({cell - stride_, cell, cell + stride_}, 1);
  }

  // The same for the three cells that the crossing just made has brought near.
  std::span<const std::uint32_t> ahead(std::uint32_t bubble, const Crossing& crossing) {
    const int along = crossing.axis == 0 ? 1 : stride_;
    const int across = crossing.axis == 0 ? stride_ : 1;
    return gather({cellOf(members_[bubble]) + crossing.step * along}, across);
  }

 private:
  struct Member {
    std::uint32_t next = kNobody;
    std::uint32_t previous = kNobody;
    int place[2] = {0, 0};  // column and row, from 0
  };

  // Walks the lists of rows of three cells side by side, so that no branch depends on where each one ends.
  std::span<const std::uint32_t> gather(std::initializer_list<int> middles, int apart) {
    std::size_t count = 0;
    const auto add = [&](std::uint32_t bubble) {
      gathered_[count] = bubble;
      count += bubble != kNobody ? 1 : 0;
    };
    for (const int middle : middles) {
      for (const int cell : {middle - apart, middle, middle + apart}) add(firsts_[cell]);
    }
    for (std::size_t i = 0; i < count; ++i) add(members_[gathered_[i]].next);
    return {gathered_.data(), count};
  }

  int cellOf(const Member& member) const { return (member.place[1] + 1) * stride_ + member.place[0] + 1; }

  void link(std::uint32_t bubble) {
    Member& member = members_[bubble];
    std::uint32_t& first = firsts_[cellOf(member)];
    member.previous = kNobody;
    member.next = first;
    if (first != kNobody) members_[first].previous = bubble;
    first = bubble;
  }

  void unlink(std::uint32_t bubble) {
    const Member& member = members_[bubble];
    (member.previous == kNobody ? firsts_[cellOf(member)] : members_[member.previous].next) = member.next;
    if (member.next != kNobody) members_[member.next].previous = member.previous;
  }

  int side_ = 0;      // cells along each axis
  int stride_ = 0;    // two more, for a border that stays empty
  double reach_ = 0;  // m
  double width_ = 0;  // m, of a cell
  std::vector<std::uint32_t> firsts_;
  std::vector<Member> members_;
  std::vector<std::uint32_t> gathered_;
};

}  // namespace carom::bubbles
