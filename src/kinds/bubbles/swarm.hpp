#pragma once
// The bubbles' motion, exactly, from event to event.
//
// Its clock is `travel`: how far (m) a bubble at the common speed has gone since the run began. Velocities
// are in units of that speed. A change of speed or a pause thus only changes how time maps to travel.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "kinds/bubbles/cell_grid.hpp"

namespace carom::bubbles {

// When each bubble next needs attention, as a tournament tree. Of equal times, the lowest bubble is first.
class EventQueue {
 public:
  struct Entry {
    double when = kInfinity;
    std::uint32_t bubble = 0;
  };

  void reset(std::uint32_t capacity) {
    leaves_ = std::bit_ceil(capacity);
    nodes_.assign(2 * std::size_t{leaves_}, Entry{});
  }

  const Entry& first() const { return nodes_[1]; }

  void set(std::uint32_t bubble, double when) {
    std::uint32_t node = leaves_ + bubble;
    nodes_[node] = {when, bubble};
    for (; node > 1; node /= 2) {
      // The winner stays in registers and is picked by a mask: a branch here could not be predicted.
      const Entry& rival = nodes_[node ^ 1];
      const std::uint32_t loses =
          std::uint32_t{rival.when < when} | (std::uint32_t{rival.when <= when} & node);
      bubble ^= (bubble ^ rival.bubble) & -loses;
      when = std::min(when, rival.when);
      nodes_[node / 2] = {when, bubble};
    }
  }

  void subtract(double amount) {
    for (Entry& node : nodes_) node.when -= amount;
  }

 private:
  std::uint32_t leaves_ = 0;
  std::vector<Entry> nodes_;
};

struct Arena {
  enum Collision { kReflect, kElastic };

  double square = 10;   // m, its side
  double circle = 3.5;  // m, its radius
  double radius = 0.4;  // m, of a bubble
  int collision = kReflect;
};

struct Happening {
  enum Type { kNothing, kWall, kTrap, kCircle, kCollision };
  Type type = kNothing;  // kNothing is bookkeeping
  std::uint32_t bubble = 0;
  std::uint32_t other = kNobody;
  double speed = 0;  // the closing speed; for kTrap, the bubble's own
  Vec2 normal;       // toward `bubble`
};

class Swarm {
 public:
  // Empties it, with room for `capacity` bubbles, at least one.
  void reset(const Arena& arena, std::uint32_t capacity);

  // Adds the next bubble in the lower left corner. Nothing may be due by `travel`.
  void release(double travel, const Vec2& direction);

  bool dueBy(double travel) const { return queue_.first().when <= travel - origin_; }
  Happening step();                                 // handles what is due first
  double travel() const { return origin_ + now_; }  // of the last step or release

  std::uint32_t size() const { return static_cast<std::uint32_t>(bubbles_.size()); }
  std::uint32_t trapped() const { return trapped_; }
  std::uint64_t pairsTried() const { return pairsTried_; }
  std::uint64_t work() const { return steps_ + pairsTried_ / 16; }  // in steps; 16 pairs take as long as one

  Vec2 position(std::uint32_t i) const { return bubbles_[i].at(now_); }
  Vec2 position(std::uint32_t i, double travel) const { return bubbles_[i].at(travel - origin_); }
  Vec2 velocity(std::uint32_t i) const { return bubbles_[i].velocity; }

 private:
  // Its line since it last turned. Crossing a cell leaves this alone, so the grid has no say in the results.
  struct Bubble {
    Vec2 position;  // m
    Vec2 velocity;
    double since = 0;
    std::uint32_t turns = 0;          // tells whether a collision planned with it still holds
    std::uint32_t passing = kNobody;  // the one it was let through when wedged
    Vec2 at(double when) const { return position + velocity * (when - since); }
  };

  // What it will meet first, unless another bubble turns or comes near before that.
  struct Plan {
    double when = kInfinity;
    Happening::Type type = Happening::kNothing;
    std::uint32_t other = kNobody;  // a bubble, or a wall's axis
    std::uint32_t otherTurns = 0;
    std::uint32_t squeezes = 0;   // collisions in a row with no room to move between them
    CellGrid::Crossing crossing;  // due before `when`, if its step is not 0
  };

  void planFree(std::uint32_t i);
  void planTrapped(std::uint32_t i);
  void tryPairs(std::uint32_t i, std::span<const std::uint32_t> others);
  void schedule(std::uint32_t i);

  Bubble& beginTurn(std::uint32_t i);
  void crossCell(std::uint32_t i);
  Happening hitWall(std::uint32_t i, int axis);
  Happening trap(std::uint32_t i);
  Happening hitCircle(std::uint32_t i);
  Happening collide(std::uint32_t i, std::uint32_t j);
  bool wedged(std::uint32_t i);
  void moveOrigin();

  Arena arena_;
  double wallReach_ = 0;    // m, how far a centre can go along an axis
  double circleReach_ = 0;  // m, how far a trapped centre can go from the origin
  double tolerance_ = 0;    // m, within which a touch is neither an overlap nor a gap
  double epoch_ = 0;        // m of travel after which the origin moves

  // All other travels are counted from the origin, so a long run is as precise as a short one.
  double origin_ = 0;
  double now_ = 0;

  std::uint32_t trapped_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t pairsTried_ = 0;
  std::vector<Bubble> bubbles_;
  std::vector<Plan> plans_;
  CellGrid grid_;
  EventQueue queue_;
};

}  // namespace carom::bubbles
