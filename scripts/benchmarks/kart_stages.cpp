// Replays a drive through a maze, and prints how many pairs there were and how many each collision stage
// passed on. Usage: kart_stages MAZE CONTROLS, where each line of CONTROLS is "t throttle steer".
#include <fmt/core.h>

#include <exception>
#include <fstream>
#include <sstream>

#include "base/input_file.hpp"
#include "kinds/kart/drive.hpp"
#include "kinds/kart/layout.hpp"

using namespace carom;
using namespace carom::kart;

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: kart_stages MAZE CONTROLS");
  std::ostringstream maze;
  maze << std::ifstream(argv[1]).rdbuf();
  Parameters p;
  p.maze.present = true;
  p.maze.file.content = std::make_shared<const InputFile>(argv[1], maze.str());
  p.position.reset();
  p.headingDeg = 90;
  std::ifstream script(argv[2]);
  for (double t = 0, throttle = 0, steer = 0; script >> t >> throttle >> steer;) {
    p.controls.push_back({t, throttle, steer});
  }

  Scene scene(p.size.z);
  forEachSolid(p, [&](const Scenery::Part& part) { scene.add(part.name, part.shape); });
  scene.finish();
  const Pickups pickups = Pickups::ofSpheres(pickupSpheres(p), p.size.z);
  const Track track{scene, pickups, {onFloor(p.size) / 2.0}, startPose(p)};
  const PairCounts pairs = drive(track, p.handling, p.sim, p.controls).pairs;
  fmt::print("{} {} {} {} {} {}\n", scene.pieces.size(), pairs.all, pairs.quadtree, pairs.spheres,
             pairs.boxes, pairs.touches);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
