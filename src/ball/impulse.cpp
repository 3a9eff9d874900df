#include "ball/impulse.hpp"

#include <algorithm>
#include <vector>

namespace carom::ball {
namespace {

// The impulses on up to three supports that meet each one's `least` exactly. False if one would have to
// pull, or if their normals are not independent.
bool solveActive(const Vec3& v, std::span<const Support> supports, std::span<const std::size_t> active,
                 std::array<double, 3>& impulses) {
  std::array<Vec3, 3> gram{kUnitX, kUnitY, kUnitZ};
  Vec3 lack;
  for (int i = 0; i < static_cast<int>(active.size()); ++i) {
    const Support& support = supports[active[i]];
    lack[i] = support.least - dot(v, support.normal);
    for (int j = 0; j < static_cast<int>(active.size()); ++j)
      gram[i][j] = dot(support.normal, supports[active[j]].normal);
  }
  const double determinant = dot(gram[0], cross(gram[1], gram[2]));
  if (determinant < 1e-12) return false;
  for (int i = 0; i < 3; ++i)
    impulses[i] = dot(lack, cross(gram[(i + 1) % 3], gram[(i + 2) % 3])) / determinant;
  return impulses[0] >= 0 && impulses[1] >= 0 && impulses[2] >= 0;
}

// Tries every set of up to three supports, the smallest first, and keeps the one that leaves least overlap.
Vec3 pushClearOfSeveral(const Vec3& v, std::span<Support> supports) {
  Vec3 best = v;
  double bestOverlap = kInfinity;
  const double tolerance = 1e-14 * length(v);
  const auto settles = [&](std::initializer_list<std::size_t> set) {
    const std::span<const std::size_t> active(set.begin(), set.size());
    std::array<double, 3> impulses{};
    if (!solveActive(v, supports, active, impulses)) return false;
    Vec3 pushed = v;
    for (std::size_t i = 0; i < active.size(); ++i) pushed += impulses[i] * supports[active[i]].normal;
    double overlap = 0;
    for (const Support& support : supports)
      overlap = std::max(overlap, support.least - dot(pushed, support.normal));
    if (overlap >= bestOverlap) return false;
    best = pushed;
    bestOverlap = overlap;
    for (Support& support : supports) support.impulse = 0;
    for (std::size_t i = 0; i < active.size(); ++i) supports[active[i]].impulse = impulses[i];
    return overlap <= tolerance;
  };
  const std::size_t count = supports.size();
  bool settled = settles({});
  for (std::size_t i = 0; i < count && !settled; ++i) settled = settles({i});
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < i && !settled; ++j) settled = settles({j, i});
  }
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      for (std::size_t k = 0; k < j && !settled; ++k) settled = settles({k, j, i});
    }
  }
  return best;
}

// The usual case for two supports, a ball in a groove, without the search.
bool pushesOnBoth(const Vec3& v, Support& a, Support& b) {
  const double cosine = dot(a.normal, b.normal);
  const double determinant = 1 - cosine * cosine;
  if (determinant < 1e-12) return false;
  const double inverse = 1 / determinant;
  const double lackA = a.least - dot(v, a.normal);
  const double lackB = b.least - dot(v, b.normal);
  a.impulse = (lackA - cosine * lackB) * inverse;
  b.impulse = (lackB - cosine * lackA) * inverse;
  return a.impulse >= 0 && b.impulse >= 0;
}

// Moves one support's friction toward stopping its slip, within Coulomb's limit. Returns whether it holds.
bool updateFriction(const Physics& physics, Support& support, State& state, Vec3& change) {
  const Vec3 slip =
      tangentPart(state.velocity - support.velocity - physics.radius * cross(state.spin, support.slipNormal),
                  support.normal);
  Vec3 rub = support.rub - stoppingShare(physics) * slip;
  const bool holds = limitFriction(rub, support.friction * support.impulse);
  change = rub - support.rub;
  support.rub = rub;
  applyFriction(physics, support.normal, change, state.velocity, state.spin);
  return holds;
}

// What the rolling resistance of a support that does not slip takes from the speed.
double lossOn(const Physics& physics, const Support& support, const Vec3& velocity) {
  if (support.rolling == 0) return 0;
  const Vec3 direction = unitOr(velocity - support.velocity, Vec3{});
  return std::min(support.rolling * support.impulse,
                  frictionLeft(physics, support.rub, direction, support.friction * support.impulse));
}

void resist(const Physics& physics, std::span<const Support> supports, double loss, State& state) {
  ball::resist(physics, loss, supports.size() == 1 ? supports[0].normal : Vec3{}, state.velocity, state.spin);
}

// The same, as seen from the surface that resists most. Another that moves past that one keeps up its push.
void resistAmongMovers(const Physics& physics, std::span<Support> supports, double loss, State& state) {
  const auto resistance = [](const Support& support) { return support.rolling * support.impulse; };
  const Vec3 carried = std::ranges::max_element(supports, {}, resistance)->velocity;
  state.velocity -= carried;
  resist(physics, supports, loss, state);
  state.velocity += carried;
  std::vector<Support> again(supports.begin(), supports.end());
  state.velocity = pushClear(state.velocity, again);
  for (std::size_t i = 0; i < supports.size(); ++i) supports[i].impulse += again[i].impulse;
}

}  // namespace

Vec3 pushClear(const Vec3& v, std::span<Support> supports) {
  if (supports.size() == 2 && pushesOnBoth(v, supports[0], supports[1]))
    return v + supports[0].impulse * supports[0].normal + supports[1].impulse * supports[1].normal;
  if (supports.size() != 1) return pushClearOfSeveral(v, supports);
  Support& only = supports[0];
  only.impulse = std::max(only.least - dot(v, only.normal), 0.0);
  return v + only.impulse * only.normal;
}

void press(const Physics& physics, std::span<Support> supports, double tolerance, State& state) {
  if (supports.empty()) return;
  // Friction on one surface pushes the ball against the next, so the two are solved in turn. What slip is
  // left after the last sweep is met again by the next solve, and does not add up.
  constexpr int kMostSweeps = 24;
  Vec3 unpushed = state.velocity;
  state.velocity = pushClear(unpushed, supports);
  unsigned holding = 0;  // a bit for each support
  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    double changed = 0;
    double pressed = 0;
    holding = 0;
    for (Support& support : supports) {
      Vec3 change;
      holding |= unsigned{updateFriction(physics, support, state, change)} << (&support - supports.data());
      unpushed += change;
      changed += dot(change, change);
      pressed += support.impulse;
    }
    if (supports.size() == 1) break;
    state.velocity = pushClear(unpushed, supports);
    if (changed <= square(tolerance * pressed)) break;
  }
  double loss = 0;
  forEachBit(holding, [&](int i) { loss += lossOn(physics, supports[i], state.velocity); });
  if (loss == 0) return;
  if (std::all_of(supports.begin(), supports.end(), [](const Support& s) { return s.velocity == Vec3{}; }))
    return resist(physics, supports, loss, state);
  resistAmongMovers(physics, supports, loss, state);
}

}  // namespace carom::ball
