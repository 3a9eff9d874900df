#include "search/fit/first_flight.hpp"

#include <algorithm>
#include <array>

#include "base/math/rotation.hpp"
#include "model/camera.hpp"
#include "search/fit/least_squares.hpp"

namespace carom::fit {
namespace {

constexpr std::size_t kFewestInFlight = 4;
constexpr std::size_t kPointsOfABreak = 3;  // in a row that leave the curve; fewer are only wild

struct Curve {
  std::array<Vec3, 4> terms;   // by power of the share of the time gone
  std::vector<double> misses;  // each point's distance from it
  Vec3 acceleration;           // in its middle
};

// A cubic through the first points, or a lower degree through few, by least squares reweighted with Cauchy's
// loss. Distances below `noise` count in full.
Curve fitCurve(std::span<const double> times, std::span<const Vec3> points, double noise) {
  constexpr int kReweightings = 6;
  const std::size_t count = times.size();
  const std::size_t terms = count >= 8 ? 4 : std::min<std::size_t>(count, 3);
  const double duration = times.back() > 0 ? times.back() : 1;
  Curve curve{{}, std::vector<double>(count)};
  for (int pass = 0; pass < kReweightings; ++pass) {
    const double knee = std::max(2 * median(curve.misses), noise);
    Matrix rows(count, terms + 3);
    for (std::size_t i = 0; i < count; ++i) {
      double weight = knee > 0 ? 1 / std::sqrt(1 + square(curve.misses[i] / knee)) : 1;
      for (int axis = 0; axis < 3; ++axis) rows(i, terms + axis) = weight * points[i][axis];
      for (std::size_t k = 0; k < terms; ++k, weight *= times[i] / duration) rows(i, k) = weight;
    }
    const Matrix normal = gram(rows);
    const Matrix solved = solveSymmetric(normal.topLeftCorner(terms, terms), normal.topRightCorner(terms, 3));
    for (std::size_t k = 0; k < terms; ++k) curve.terms[k] = {solved(k, 0), solved(k, 1), solved(k, 2)};
    for (std::size_t i = 0; i < count; ++i) {
      const double s = times[i] / duration;
      const auto& [a, b, c, d] = curve.terms;
      curve.misses[i] = length(a + s * (b + s * (c + s * d)) - points[i]);
    }
  }
  curve.acceleration = (2.0 * curve.terms[2] + 3.0 * curve.terms[3]) / square(duration);
  curve.terms[1] /= duration;
  return curve;
}

// How far a point usually lies from the line of its neighbours.
double roughness(std::span<const double> times, std::span<const Vec3> points) {
  std::vector<double> offsets;
  for (std::size_t i = 1; i + 1 < times.size(); ++i) {
    const double span = times[i + 1] - times[i - 1];
    const double share = span > 0 ? (times[i] - times[i - 1]) / span : 0;
    offsets.push_back(length(points[i - 1] + share * (points[i + 1] - points[i - 1]) - points[i]));
  }
  return median(offsets);
}

struct Motion {
  Vec3 position = kAbsentVector;  // m; absent in the parts that the track does not show
  Vec3 velocity;                  // m/s
};

Motion fromPositions(const Measurements& data, const FirstFlight& flight) {
  Motion motion;
  for (int i = 0; i < static_cast<int>(data.width()); ++i) {
    const auto axis = static_cast<int>(data.channels[i].index);
    motion.position[axis] = flight.place[i];
    motion.velocity[axis] = flight.rate[i];
  }
  return motion;
}

// The parabola that passes nearest to the pixels' rays. Its equations are linear, and gravity fixes its
// distance from the camera (Ribnick, Atev and Papanikolopoulos 2009).
Motion fromPixels(const Problem& problem, Setup& setup, const Group& track, const FirstFlight& flight) {
  constexpr double kKnown = 1e6;  // weights, beside 1 for a ray
  constexpr double kHinted = 1e-9;
  Camera camera;
  camera.start(setup.camera);
  const double gravity = numberAt(setup, "world.gravity").value_or(0);
  Matrix rows = Matrix::Zero(2 * flight.points, 7);
  for (std::size_t i = 0; i < flight.points; ++i) {
    if (flight.wild[i]) continue;
    const double t = track.times[i];
    camera.advanceTo(t);
    const Vec3 ray = camera.ray({track.measured[2 * i], track.measured[2 * i + 1]});
    std::size_t row = 2 * i;
    for (const Vec3& across : {perpendicular(ray), cross(ray, perpendicular(ray))}) {
      for (int axis = 0; axis < 3; ++axis) {
        rows(row, axis) = across[axis];
        rows(row, 3 + axis) = across[axis] * t;
      }
      rows(row++, 6) = dot(across, camera.frame().position + kUnitZ * (gravity * t * t / 2));
    }
  }
  Matrix normal = gram(rows);
  const std::string position = keysAs(setup.declarations(), {KeyRole::Position}).at(0);
  for (int axis = 0; axis < 3; ++axis) {
    double weight = kKnown;
    for (const Unknown& unknown : problem.unknowns) {
      if (unknown.role == Unknown::Role::Position && unknown.axis == axis) weight = kHinted;
    }
    normal(axis, axis) += weight;
    normal(axis, 6) += weight * numberAt(setup, position + "." + std::to_string(axis)).value_or(0);
    normal(3 + axis, 3 + axis) += kHinted;
  }
  const Matrix solved = solveSymmetric(normal.topLeftCorner(6, 6), normal.topRightCorner(6, 1));
  return {{solved(0, 0), solved(1, 0), solved(2, 0)}, {solved(3, 0), solved(4, 0), solved(5, 0)}};
}

double valueFor(const Unknown& unknown, const Motion& motion) {
  const Vec3& v = motion.velocity;
  switch (unknown.role) {
    case Unknown::Role::Position:
      return motion.position[unknown.axis];
    case Unknown::Role::Velocity:
      return v[unknown.axis];
    case Unknown::Role::Speed:
      return length(v);
    case Unknown::Role::Elevation:
      return arcTan2Deg(v.z, length(Vec2(v.x, v.y)));
    default:
      return kAbsent;
  }
}

// Noise can put a ball that starts on the ground a little inside it. False if lifting it does not help.
bool liftClear(const Problem& problem, Worker& worker, Estimate& estimate) {
  constexpr int kDoublings = 14;
  double lift = 1e-4;  // m
  for (int attempt = 0; attempt < kDoublings; ++attempt, lift *= 2) {
    if (problem.cost(worker, estimate) < kInfinity) return true;
    for (std::size_t i = 0; i < problem.unknowns.size(); ++i) {
      const Unknown& unknown = problem.unknowns[i];
      if (unknown.role == Unknown::Role::Position && unknown.axis == 2)
        estimate.values[i] = unknown.held(estimate.values[i] + lift);
    }
  }
  return false;
}

// Each kind measures azimuth from a bearing of its own, so a run shows how far there is to turn.
void turnToward(const Problem& problem, Worker& worker, const Vec3& velocity, Estimate& estimate) {
  for (std::size_t i = 0; i < problem.unknowns.size(); ++i) {
    const Unknown& unknown = problem.unknowns[i];
    if (unknown.role != Unknown::Role::Azimuth) continue;
    const Vec3 simulated = problem.simulate(worker, estimate).firstVelocity;
    const Vec2 from(simulated.x, simulated.y);
    const Vec2 to(velocity.x, velocity.y);
    double azimuth = estimate.values[i] + angleBetweenDeg(from, to);
    if (azimuth != unknown.held(azimuth)) {
      const double turned = azimuth + (azimuth < unknown.range.min ? 360 : -360);
      if (turned == unknown.held(turned)) azimuth = turned;
    }
    estimate.values[i] = unknown.held(azimuth);
  }
}

}  // namespace

double median(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

std::vector<Vec3> placesOf(const Group& track, std::size_t width) {
  std::vector<Vec3> points(track.size());
  for (std::size_t i = 0; i < track.measured.size(); ++i)
    points[i / width][static_cast<int>(i % width)] = track.measured[i];
  return points;
}

// It is the longest beginning of the track that one curve follows.
FirstFlight findFirstFlight(const Group& track, std::size_t width) {
  constexpr double kCurveError = 0.003;  // of a path's length: how well a cubic follows a flight
  const std::vector<Vec3> points = placesOf(track, width);
  const double noise = roughness(track.times, points);

  for (std::size_t count = track.size();; count = std::max(count * 4 / 5, kFewestInFlight)) {
    const Curve curve = fitCurve(std::span(track.times).first(count), points, noise);
    std::vector<double> strides;  // each about half of the way
    for (std::size_t i = count / 2; i < count; ++i)
      strides.push_back(length(points[i] - points[i - count / 2]));
    const double tolerance = 3 * noise + kCurveError * 2 * median(strides);
    FirstFlight flight{count, {}, curve.terms[0], curve.terms[1], curve.acceleration};
    flight.noise =
        count >= 3 * kFewestInFlight ? median(curve.misses) : noise;  // a curve bends to few points
    for (const double miss : curve.misses) flight.wild.push_back(miss > tolerance);
    const bool breaks =
        std::search_n(flight.wild.begin(), flight.wild.end(), kPointsOfABreak, true) != flight.wild.end();
    if (breaks && count > kFewestInFlight) continue;
    // The last few may already be past the bounce.
    if (count < track.size()) flight.points = std::max(count * 9 / 10, kFewestInFlight);
    return flight;
  }
}

void guessRelease(const Problem& problem, Worker& worker, const FirstFlight& flight, Estimate& estimate) {
  Motion motion = fromPositions(problem.data, flight);
  if (problem.data.form == Measurements::Form::Pixels) {
    const auto setup = readSetup(problem.plan.scenario, problem.plan.overridesAt(problem.plan.placesOf(0)));
    if (keysAs(setup->declarations(), {KeyRole::Release}).empty()) return;
    motion = fromPixels(problem, *setup, problem.data.groups[estimate.group], flight);
  }
  Estimate guessed = estimate;
  for (std::size_t i = 0; i < problem.unknowns.size(); ++i) {
    const double value = valueFor(problem.unknowns[i], motion);
    // An unmeasured elevation is guessed only for a track that shows nothing but height.
    const bool stays =
        problem.unknowns[i].unmeasured &&
        (problem.unknowns[i].role != Unknown::Role::Elevation || std::isnan(motion.position.z));
    if (std::isfinite(value) && !stays) guessed.values[i] = problem.unknowns[i].held(value);
  }
  if (!liftClear(problem, worker, guessed)) {
    for (std::size_t i = 0; i < problem.unknowns.size(); ++i) {
      if (problem.unknowns[i].role == Unknown::Role::Position) guessed.values[i] = estimate.values[i];
    }
  }
  turnToward(problem, worker, motion.velocity, guessed);
  estimate = guessed;
}

}  // namespace carom::fit
