#include "kinds/basketball/player.hpp"

#include "base/math/trig.hpp"

namespace carom {
namespace {

constexpr std::array<std::string_view, Player::kBodies> kNames{
    "player.torso",     "player.head",           "player.left_shoulder", "player.left_elbow",
    "player.left_hand", "player.right_shoulder", "player.right_elbow",   "player.right_hand"};

// As fractions of the player's height.
constexpr double kShoulderHeight = 0.82;
constexpr double kLowestShoulders = 0.46;
constexpr double kDeepestDip = 0.15;
constexpr double kHalfShoulders = 0.115;
constexpr double kUpperArm = 0.186;
constexpr double kForearm = 0.2;  // to the palm
constexpr double kArm = kUpperArm + kForearm;
constexpr double kTorsoDrop = 0.15;  // of its middle below the shoulders
constexpr double kHeadRise = 0.12;   // of its middle above them
constexpr double kHeadRadius = 0.06;

// As fractions of the reach. A straight arm is avoided, since its elbow would snap.
constexpr double kNearestGrip = 0.5;
constexpr double kEasyRelease = 0.9;
constexpr double kLongestRelease = 0.97;
constexpr double kFarthestGrip = 0.995;

constexpr double kSteepestSine = 0.97;          // of the arms at the release
constexpr double kFlattestOverhandSine = 0.45;  // likewise
constexpr double kLeastGravity = 1;             // m/s²; without any, a jump would never end

constexpr double kLongestDrive = 0.35;  // s
constexpr double kLongestDip = 0.5;     // s
constexpr double kWidestDrive = 0.9;    // rad

// Rises from 0 at the release to 1 at the wind-up's start or the recovery's end, with no jolt at either.
Moving<double> away(double t) {
  const double span = t < 0 ? -Swing::kWindUp : Swing::kRecovery;
  const double u = std::min(t / span, 1.0);
  return {u * u * u * (10 - 15 * u + 6 * u * u), 30 * square(u * (1 - u)) / span};
}

// How long `rates` may take to fade without the grip leaving its room. Fading covers half of rate × time.
double fadeTime(double distance, const Vec2& rates, double nearest, double farthest) {
  const Vec2 room{rates.x > 0 ? farthest - distance : distance - nearest, kWidestDrive};
  double time = kLongestDrive;
  for (const int i : {0, 1}) {
    if (std::abs(rates[i]) * time > 2 * room[i]) time = 2 * room[i] / std::abs(rates[i]);
  }
  return time;
}

struct Stance {
  Vec2 grip;    // m, forward and up from the shoulders
  double lift;  // m
};

// How the player holds a ball released at height `z` (m) along `heading`, a unit vector forward and up.
Stance releaseStance(const PlayerSettings& player, double reach, double z, const Vec2& heading) {
  const double wanted = z - kShoulderHeight * player.height;
  const auto stanceAt = [&](double distance) {
    const double highest = kSteepestSine * distance;
    const double styled =
        player.style == PlayerSettings::kOverhand ? kFlattestOverhandSine * distance : -highest;
    const double lowest = std::max(-highest, std::min(styled, z - kLowestShoulders * player.height));
    const double rise = std::clamp(wanted, lowest, highest);
    return Stance{{std::sqrt(square(distance) - square(rise)), rise}, wanted - rise};
  };
  const double distance = std::clamp(wanted / kSteepestSine, kEasyRelease * reach, kLongestRelease * reach);
  // A ball that is moving toward the shoulders has come from farther out, so the arms must be more bent.
  const double inward = std::max(0.0, -dot(stanceAt(distance).grip, heading) / distance);
  return stanceAt(distance * (1 - inward / 4));
}

// What the release alone decides.
struct Posture {
  double halfGrip;  // m
  double reach;     // m
  Vec3 forward;
  Vec2 velocity;  // m/s, forward and up
  Stance stance;
  Vec3 shoulders;  // m, their middle when standing
};

Posture postureOf(const PlayerSettings& settings, const Frame& release, double ballRadius) {
  const double height = settings.height;
  const double halfGrip = std::min(ballRadius, (kHalfShoulders + kArm / 2) * height);
  const double reach = std::sqrt(square(kArm * height) - square(halfGrip - kHalfShoulders * height));
  const Vec2 toRing = unitOr(-Vec2{release.position.x, release.position.y}, Vec2{-1, 0});
  const Vec2 level{release.velocity.x, release.velocity.y};
  const Vec3 forward{length(level) > 1e-12 ? level / length(level) : toRing, 0};
  const Vec2 velocity{length(level), release.velocity.z};
  const Stance stance = releaseStance(settings, reach, release.position.z, unitOr(velocity, Vec2{}));
  const Vec3 shoulders = release.position - forward * stance.grip.x - kUnitZ * (stance.grip.y + stance.lift);
  return {halfGrip, reach, forward, velocity, stance, shoulders};
}

Moving<Vec3> inPlane(const Moving<Vec2>& polar) {
  const SinCos angle = sinCos(polar.value.y);
  const Vec3 outward{angle.cos, 0, angle.sin};
  const Vec3 around{-angle.sin, 0, angle.cos};
  return {outward * polar.value.x, outward * polar.rate.x + around * (polar.value.x * polar.rate.y)};
}

}  // namespace

void declarePlayer(Fields& fields, PlayerSettings& player) {
  const auto declare = [&player](Fields& f) {
    static constexpr std::array<std::string_view, 2> kStyles{"overhand", "underhand"};
    f.word("style", player.style, kStyles, "Whether the wind-up starts above the head or below the waist.");
    f.number("height", player.height, {"m", 0.5, 3}, "Standing height; every bone is in proportion.");
  };
  fields.optionalGroup(
      "player", player.present,
      "A jointed shooter in the frames, with a wind-up before t = 0. It never changes the flight.", declare);
}

Swing::Swing(const Vec2& first, const Moving<Vec2>& release, const Vec2& last, double nearest,
             double farthest)
    : first_(first),
      release_(release),
      last_(last),
      driveTime_(fadeTime(release.value.x, -release.rate, nearest, farthest)),
      followTime_(fadeTime(release.value.x, release.rate, nearest, farthest)) {}

Moving<double> Swing::drive(double t) const {
  const double span = t < 0 ? -driveTime_ : followTime_;
  const double u = std::min(t / span, 1.0);
  return {span * u * (1 - u * u + u * u * u / 2), 1 - u * u * (3 - 2 * u)};
}

Moving<Vec2> Swing::at(double t) const {
  const Vec2 faded = release_.value + release_.rate * ((t < 0 ? -driveTime_ : followTime_) / 2);
  const Vec2 rest = (t < 0 ? first_ : last_) - faded;
  const Moving<double> driven = drive(t);
  const Moving<double> eased = away(t);
  return {release_.value + release_.rate * driven.value + rest * eased.value,
          release_.rate * driven.rate + rest * eased.rate};
}

Lift::Lift(double extreme, double gravity, double deepestDip) : extreme_(extreme), gravity_(gravity) {
  if (extreme <= 0) return;
  riseTime_ = std::sqrt(2 * extreme / gravity);
  dipTime_ =
      std::min(kLongestDip, 27.0 / 4 * deepestDip / (gravity * riseTime_));  // u (1 - u)² peaks at 4/27
}

Moving<double> Lift::at(double t) const {
  if (extreme_ <= 0) {
    const Moving<double> eased = away(t);
    return {extreme_ * (1 - eased.value), -extreme_ * eased.rate};
  }
  if (std::abs(t) <= riseTime_) return {extreme_ - gravity_ * t * t / 2, -gravity_ * t};
  const double takeOff = gravity_ * riseTime_;
  const double u = std::min((std::abs(t) - riseTime_) / dipTime_, 1.0);
  return {-takeOff * dipTime_ * u * square(1 - u), -std::copysign(takeOff, t) * (1 - u) * (1 - 3 * u)};
}

Player::Player(const PlayerSettings& settings, const Frame& release, double ballRadius, double gravity)
    : height_(settings.height), release_(release) {
  const auto [halfGrip, reach, forward, velocity, stance, shoulders] =
      postureOf(settings, release, ballRadius);
  const auto [grip, lift] = stance;
  halfGrip_ = halfGrip;
  facing_ = fromAxes(forward, cross(kUnitZ, forward), kUnitZ);
  shoulders_ = shoulders;
  lift_ = Lift(lift, std::max(gravity, kLeastGravity), kDeepestDip * height_);

  const double distance = length(grip);
  const Moving<Vec2> polar{{distance, arcTan2(grip.y, grip.x)},
                           {dot(grip, velocity) / distance, cross(grip, velocity) / square(distance)}};
  const Vec2 overHead{0.75 * reach, 110 * kRadiansPerDegree};
  const Vec2 hanging{0.96 * reach, -75 * kRadiansPerDegree};
  const Vec2 first = settings.style == PlayerSettings::kOverhand ? overHead : hanging;
  swing_ = Swing(first, polar, hanging, kNearestGrip * reach, kFarthestGrip * reach);
  if (!windUpMeetsHead(ballRadius)) return;
  // Held this far from the shoulders, the ball clears the head at any angle.
  const double clear = std::min(1.02 * ((kHeadRise + kHeadRadius) * height_ + ballRadius), 0.98 * distance);
  swing_ = Swing({std::max(first.x, clear), first.y}, polar, hanging, clear, kFarthestGrip * reach);
}

bool Player::windUpMeetsHead(double ballRadius) const {
  constexpr int kSamples = 400;
  for (int i = 1; i <= kSamples; ++i) {
    const Vec3 ball = inPlane(swing_.at(-Swing::kWindUp * square(1.0 * i / kSamples))).value;
    if (length(ball - kUnitZ * (kHeadRise * height_)) < kHeadRadius * height_ + ballRadius) return true;
  }
  return false;
}

Frame Player::inWorld(double t, std::string_view body, const Moving<Vec3>& own) const {
  const Moving<double> lift = lift_.at(t);
  return {t, body, shoulders_ + rotate(facing_, own.value) + kUnitZ * lift.value,
          rotate(facing_, own.rate) + kUnitZ * lift.rate};
}

Frame Player::carriedBall(double t) const {
  Frame ball = inWorld(t, release_.body, inPlane(swing_.at(t)));
  const Moving<double> drive = swing_.drive(t);
  ball.orientation = turnBy(release_.spin * drive.value) * release_.orientation;
  ball.spin = release_.spin * drive.rate;
  return ball;
}

// Shoulder, elbow and hand. Each has its x along the bone that it begins or ends, and its y along the elbow's
// hinge. The elbow is where spheres about the other two meet, on the side below and outside the arm.
std::array<Player::Pose, 3> Player::arm(double side, const Vec2& grip) const {
  const double upper = kUpperArm * height_;
  const double lower = kForearm * height_;
  const auto [ball, around] = inPlane({grip, {0, 1 / grip.x}});
  const Vec3 shoulder{0, side * kHalfShoulders * height_, 0};
  const Vec3 hand = ball + kUnitY * (side * halfGrip_);
  const double span = length(hand - shoulder);
  const Vec3 line = (hand - shoulder) / span;
  const Vec3 leaning = tangentPart(kUnitY * (side / 2) - around, line);
  const Vec3 bend = leaning / length(leaning);
  const double along = (square(span) + square(upper) - square(lower)) / (2 * span);
  const Vec3 elbow = shoulder + line * along + bend * std::sqrt(square(upper) - square(along));

  const Vec3 hinge = cross(line, bend);
  const auto axesAlong = [&](const Vec3& bone) { return std::array{bone, hinge, cross(bone, hinge)}; };
  const auto forearm = axesAlong((hand - elbow) / lower);
  return {{{shoulder, axesAlong((elbow - shoulder) / upper)}, {elbow, forearm}, {hand, forearm}}};
}

std::array<Player::Pose, Player::kBodies> Player::poses(double t) const {
  const Vec2 grip = swing_.at(t).value;
  const auto left = arm(1, grip);
  const auto right = arm(-1, grip);
  const Pose torso{kUnitZ * (-kTorsoDrop * height_)};
  const Pose head{kUnitZ * (kHeadRise * height_)};
  return {torso, head, left[0], left[1], left[2], right[0], right[1], right[2]};
}

std::array<Frame, Player::kBodies> Player::bodies(double t) const {
  // The joints' rates are central differences. A frame turns at half the sum of each axis crossed with its
  // rate.
  const double step = 1e-6 * swing_.quickest();
  const auto before = poses(t - step), now = poses(t), after = poses(t + step);
  std::array<Frame, kBodies> frames;
  for (std::size_t i = 0; i < kBodies; ++i) {
    const auto& axes = now[i].axes;
    Vec3 turn;
    for (const int k : {0, 1, 2}) turn += cross(axes[k], after[i].axes[k] - before[i].axes[k]);
    frames[i] =
        inWorld(t, kNames[i], {now[i].position, (after[i].position - before[i].position) / (2 * step)});
    frames[i].orientation = facing_ * fromAxes(axes[0], axes[1], axes[2]);
    frames[i].spin = rotate(facing_, turn / (4 * step));
  }
  return frames;
}

Vec3 standingPlace(const PlayerSettings& settings, const Frame& release, double ballRadius) {
  const Vec3 shoulders = postureOf(settings, release, ballRadius).shoulders;
  return {shoulders.x, shoulders.y, 0};
}

void addPlayerBodies(const PlayerSettings& settings, Scenery& scenery) {
  if (!settings.present) return;
  const double h = settings.height;
  const Capsule upperArm{{}, kUnitX * (kUpperArm * h), 0.025 * h};
  const Capsule forearm{{}, kUnitX * (kForearm * h), 0.02 * h};
  const Sphere hand{{}, 0.025 * h};
  const std::array<Shape, Player::kBodies> shapes{Box{{}, Vec3{0.055, kHalfShoulders, kTorsoDrop} * h},
                                                  Sphere{{}, kHeadRadius * h},
                                                  upperArm,
                                                  forearm,
                                                  hand,
                                                  upperArm,
                                                  forearm,
                                                  hand};
  constexpr std::array<std::size_t, Player::kBodies> kParents{0, 0, 0, 2, 3, 0, 5, 6};  // places in kNames
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    scenery.bodies.push_back(
        {std::string(kNames[i]), "player", shapes[i], std::string(i > 0 ? kNames[kParents[i]] : "")});
  }
}

}  // namespace carom
