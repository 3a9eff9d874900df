#include "plan/released_paths.hpp"

#include <set>
#include <string>

#include "scenario/values.hpp"
#include "text/strings.hpp"

namespace carom {
namespace {

// A word that ends in a dot is a group, and the words after it are its keys. This list is never added to.
constexpr std::string_view kReleasedKeys = R"(league tee par max_speed driver square circle
  world. gravity air_density wind   sim. fps max_time rest_speed integrator step end_height
  ball. radius mass inertia drag lift buoyancy grip   goal. center normal size radius
  shot. position velocity speed elevation_deg azimuth_deg elevation_limits_deg spin backspin_hz sidespin_hz points
  shot.aim. board depth left entry_angle_deg   player. style height   floor. restitution friction bounces
  hoop. height inner_radius tube_radius restitution friction bracket
  board. offset width bottom top thickness restitution friction
  obstacles. name shape restitution friction rolling center size yaw_deg pitch_deg roll_deg file up scale
    position point normal radius from to axis tube_radius
  green. rolling stimp_ft restitution friction slope_deg   walls. restitution friction height
  course. file hole scale   course.tiles. vertices   cup. position radius depth restitution
  strokes. power speed max_speed azimuth_deg roll   maze. file cell wall height pickup_radius
  kart. size position heading_deg acceleration friction max_speed max_reverse turn_rate_deg bounce
  pickups. position radius   controls. t throttle steer yaw_deg pitch_deg barrel_deg roll_deg fire speed pause
  gun. position arm barrel yaw_deg pitch_deg barrel_deg roll_deg muzzle_speed
  gun.limits_deg. yaw pitch barrel roll   wall. distance size
  bubbles. count radius speed speed_limits interval collision directions_deg
  camera. position look up fov_deg resolution
  camera.controls. t reset forward backward left right up down look_left look_right look_up look_down tilt_cw
    tilt_ccw)";

}  // namespace

bool isReleasedPath(std::string_view path) {
  static const auto released = [] {
    std::set<std::string> all{"seed."};
    std::string group;
    for (std::string_view rest = kReleasedKeys; !rest.empty();) {
      const std::string word(takeWord(rest));
      all.insert(word.ends_with('.') ? (group = word) : group + word + '.');
    }
    return all;
  }();
  std::string keys;
  for (const std::string_view key : splitText(path, '.')) {
    if (!parseIndex(key)) keys.append(key) += '.';
  }
  return released.contains(keys);
}

}  // namespace carom
