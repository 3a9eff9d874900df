#include "trial.hpp"

#include "kinds/kart/driver/route.hpp"

namespace carom::testing {
namespace {

class Tape : public Recorder {
 public:
  explicit Tape(Trace& trace) : Recorder(true, true), trace_(trace) {}

  void frame(const Frame& f) override {
    trace_.frames.push_back(f);
    keep({f.t, f.position.x, f.position.y, f.velocity.x, f.velocity.y, f.orientation.z, f.spin.z});
  }
  void event(const Event& e) override {
    trace_.bytes += e.other;
    keep({e.t, e.position.x, e.position.y, e.speed, e.normal.x, e.normal.y});
  }
  void keep(std::initializer_list<double> numbers) {
    trace_.bytes.append(reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(double));
  }

 private:
  Trace& trace_;
};

SharedMesh facesOf(const Box& box) {
  TriangleMesh mesh;
  for (const double z : {-1, 1}) {
    for (const double y : {-1, 1}) {
      for (const double x : {-1, 1}) {
        const Vec3 at = box.halfSize * Vec3{x, y, z};
        mesh.vertices.push_back(box.center + at.x * box.axes[0] + at.y * box.axes[1] + at.z * box.axes[2]);
      }
    }
  }
  mesh.triangles = {{0, 1, 3}, {0, 3, 2}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                    {2, 3, 7}, {2, 7, 6}, {0, 2, 6}, {0, 6, 4}, {1, 3, 7}, {1, 7, 5}};
  return std::make_shared<const TriangleMesh>(mesh);
}

struct Built {
  explicit Built(const Trial& trial)
      : scene(trial.size.z),
        pickups(trial.pickups),
        track{scene, pickups, {kart::onFloor(trial.size) / 2.0}, trial.start, trial.gates, trial.laps} {
    int index = 0;
    for (const Box& box : trial.boxes) {
      scene.add(std::to_string(index++), trial.asMeshes ? Shape(facesOf(box)) : Shape(box));
    }
    scene.finish();
    const Rect everywhere = Rect::around({0, 0}, 1e9);
    if (trial.triesEveryPiece) scene.tree = Quadtree(std::vector(scene.pieces.size(), everywhere));
  }

  kart::Scene scene;
  kart::Pickups pickups;
  kart::Track track;
};

}  // namespace

void Trial::addBox(const Vec2& center, const Vec2& sides, double yawDeg) {
  boxes.push_back(turnedBox({center, 0.5}, {sides, 1}, turnDeg(kUnitZ, yawDeg)));
}

void Trial::addRoom(double side, double yawDeg) {
  for (const double turn : {0, 90, 180, 270}) {
    addBox(kart::directionDeg(yawDeg + turn) * (side / 2 + 0.005), {0.01, side + 1}, yawDeg + turn);
  }
}

void Trial::scatterBoxes(Dice& dice, int count, double reach) {
  const Box body = turnedBox({start.position, size.z / 2}, size, turnDeg(kUnitZ, start.headingDeg));
  while (count > 0) {
    const Vec3 center = dice.within({-reach, -reach, 0}, {reach, reach, 1.2});
    const Vec3 sides = dice.within({0.01, 0.01, 0.1}, {4, 2, 2});
    const Vec3 angles = dice.within({0, -60, -60}, {360, 60, 60});
    const double tilt = dice.below(2);
    const Box box = turnedBox(center, sides, yawPitchRollDeg(angles.x, tilt * angles.y, tilt * angles.z));
    if (edgesMeet(body, box)) continue;
    boxes.push_back(box);
    --count;
  }
}

void Trial::driveAtRandom(Dice& dice, int changes) {
  const auto lever = [&] { return dice.below(2) == 0 ? dice.below(3) - 1 : dice.between(-1, 1); };
  double t = 0;
  for (int i = 0; i < changes; ++i) {
    controls.push_back({t, lever(), lever()});
    t += dice.between(0, 3);
  }
  sim.maxTime = t;
}

bool Trial::plan() {
  const Built built(*this);
  if (!gates.empty()) {
    const auto moves = kart::planArcs(built.track, handling, false, sim.maxTime);
    if (moves) controls = kart::controlsAlong(*moves, handling);
    return moves.has_value();
  }
  const auto route = kart::planRoute(built.track, kart::Abilities::of(handling));
  if (route) controls = kart::controlsAlong(*route, built.track, handling);
  return route.has_value();
}

Trace Trial::run() const {
  const Built built(*this);
  Trace trace;
  Tape tape(trace);
  trace.lap = kart::drive(built.track, handling, sim, controls, {.recorder = &tape});
  tape.keep({trace.lap.time, trace.lap.distance, trace.lap.pose.headingDeg});
  return trace;
}

int Trial::overlaps(const Trace& trace) const {
  int count = 0;
  for (const Frame& frame : trace.frames) {
    const Box body = grown(turnedBox(frame.position, size, frame.orientation), -1e-9);
    for (const Box& box : boxes) {
      const bool isNear = length(box.center - body.center) <= length(box.halfSize) + length(body.halfSize);
      if (isNear && edgesMeet(body, box)) ++count;
    }
  }
  return count;
}

}  // namespace carom::testing
