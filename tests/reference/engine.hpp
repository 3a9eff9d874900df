#pragma once
// The engine's run of a scene of the second implementation, by way of a scenario.

#include "played.hpp"
#include "reference/plain_ball.hpp"

namespace plain {

// A law cannot be written out, so `keys` must give those that are not the default. They win over the rest.
carom::Played engineRun(const Scene& scene, const State& start, const carom::Keys& keys = {});

std::string json(double number);
std::string json(Vec v);

inline double distance(Vec a, const carom::Vec3& b) { return norm(a - Vec{b.x, b.y, b.z}); }

}  // namespace plain
