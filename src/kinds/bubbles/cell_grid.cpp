#include "kinds/bubbles/cell_grid.hpp"

#include <algorithm>

namespace carom::bubbles {

void CellGrid::reset(std::uint32_t count, double reach, double diameter) {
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

void CellGrid::insert(std::uint32_t bubble, const Vec2& position) {
  for (const int axis : {0, 1}) {
    const double place = std::clamp((position[axis] + reach_) / width_, 0.0, side_ - 1.0);
    members_[bubble].place[axis] = static_cast<int>(place);
  }
  link(bubble);
}

void CellGrid::move(std::uint32_t bubble, const Crossing& crossing) {
  unlink(bubble);
  members_[bubble].place[crossing.axis] += crossing.step;
  link(bubble);
}

CellGrid::Crossing CellGrid::nextCrossing(std::uint32_t bubble, const Vec2& position,
                                          const Vec2& velocity) const {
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

std::span<const std::uint32_t> CellGrid::around(std::uint32_t bubble) {
  const int cell = cellOf(members_[bubble]);
  return gather({cell - stride_, cell, cell + stride_}, 1);
}

std::span<const std::uint32_t> CellGrid::ahead(std::uint32_t bubble, const Crossing& crossing) {
  const int along = crossing.axis == 0 ? 1 : stride_;
  const int across = crossing.axis == 0 ? stride_ : 1;
  return gather({cellOf(members_[bubble]) + crossing.step * along}, across);
}

// Walks the lists of rows of three cells side by side, so that no branch depends on where each one ends.
std::span<const std::uint32_t> CellGrid::gather(std::initializer_list<int> middles, int apart) {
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

void CellGrid::link(std::uint32_t bubble) {
  Member& member = members_[bubble];
  std::uint32_t& first = firsts_[cellOf(member)];
  member.previous = kNobody;
  member.next = first;
  if (first != kNobody) members_[first].previous = bubble;
  first = bubble;
}

void CellGrid::unlink(std::uint32_t bubble) {
  const Member& member = members_[bubble];
  (member.previous == kNobody ? firsts_[cellOf(member)] : members_[member.previous].next) = member.next;
  if (member.next != kNobody) members_[member.next].previous = member.previous;
}

}  // namespace carom::bubbles
