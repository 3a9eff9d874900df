#pragma once
// What a scenario's parameters put on the floor. Each function throws BadValue, or InputError for a bad file.

#include <functional>
#include <vector>

#include "kinds/kart/motion.hpp"
#include "kinds/kart/parameters.hpp"
#include "model/scenery.hpp"

namespace carom::kart {

// The obstacles, then the maze's walls and posts.
void forEachSolid(const Parameters& parameters, const std::function<void(Scenery::Part)>& take);

// The listed pickups, then the maze's.
std::vector<Sphere> pickupSpheres(const Parameters& parameters);

Pose startPose(const Parameters& parameters);

}  // namespace carom::kart
