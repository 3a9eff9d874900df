// Against a wall the kart goes in short straight steps, each in the open direction nearest to its own. They
// are swept like any other motion, so none can enter a wall. Only the throttle ever raises the speed.
#include <algorithm>
#include <optional>
#include <vector>

#include "base/math/trig.hpp"
#include "kinds/kart/vehicle.hpp"

namespace carom::kart {
namespace {

constexpr double kSlideStep = 0.05;               // outer radii
constexpr double kSlideTurn = kRadiansPerDegree;  // the most in one step
constexpr double kStalledShare = 0.01;            // of a step, if a touch cuts it this short
constexpr double kNearLimit = 0.01;               // of the top speed along a wall
constexpr int kMostStalls = 8;                    // in a row; the kart is then wedged

constexpr double kSkin = 1e-3;         // outer radii; a step that turns leaves the wall by less than this
constexpr double kSameWall = 0.999;    // cosine between normals
constexpr double kSteepestExit = 0.5;  // sine of the angle at which a swinging tail may push the kart off
constexpr double kAlongWall = 1e-13;   // rad
constexpr double kTouching = 1000;     // roundings

// The walls that a sliding kart leans on, and the directions that they leave open to it.
class WallContact {
 public:
  WallContact(const Scene& scene, const Hull& hull, Effort& effort)
      : scene_(scene), hull_(hull), effort_(effort) {}

  // Finds what the kart touches here, and the walls of the last call that it has barely left.
  void update(const Pose& pose) {
    const Placement at = pose.placement();
    const double radius = hull_.outerRadius();
    rounding_ = touchingGap(at.position, 2 * radius);
    std::swap(normals_, lastNormals_);
    normals_.clear();
    points_.clear();
    edges_.clear();
    pieceEnds_.clear();
    scene_.tree.search(Rect::around(at.position, radius * (1 + kSkin)),
                       [&](std::uint32_t piece) { addPiece(at, scene_.footprint(piece)); });
  }

  bool isEmpty() const { return pieceEnds_.empty(); }

  bool leansOn(const Vec2& normal) const {
    return std::ranges::any_of(normals_, [&](const Vec2& own) { return dot(own, normal) > kSameWall; });
  }

  // The open direction nearest to `wanted` for a step of that distance (m) and turn (rad, small). There is
  // none if it would go against `wanted`, or if the turn steers into a wall.
  std::optional<Vec2> openDirection(const Vec2& wanted, double distance, double turn) const {
    if (isOpen(wanted, distance, turn)) return wanted;
    // Where there is room it keeps a few roundings off the wall, so as not to catch on the next seam.
    for (const double clearance : {4 * rounding_, 0.0}) {
      std::optional<Vec2> best;
      double nearest = 1e-9;
      for (const Edge& edge : edges_) {
        effort_.spend(static_cast<std::int64_t>(edges_.size()));
        const double out = leastOpening(edge, distance, turn, clearance);
        if (out < -1 || out > kSteepestExit || turn * cross(wanted, edge.normal) < 0) continue;
        for (const double side : {-1, 1}) {
          const Vec2 direction = out * edge.normal + side * std::sqrt(1 - square(out)) * leftOf(edge.normal);
          if (dot(direction, wanted) <= nearest || !isOpen(direction, distance, turn)) continue;
          nearest = dot(direction, wanted);
          best = direction;
        }
      }
      if (best) return best;
    }
    return std::nullopt;
  }

 private:
  // A corner of one outline, facing an edge of the other.
  struct Point {
    double gap;    // m
    double lever;  // m that the gap gains for each radian of turn
  };
  // An edge that parts the kart from a piece. The kart stays out while any one of the piece's edges does.
  struct Edge {
    Vec2 normal;  // from the piece to the kart
    std::size_t firstPoint;
    std::size_t endPoint;
  };

  void addPiece(const Placement& at, Footprint footprint) {
    effort_.spend(Effort::kStep / 4);
    const double touching = kTouching * std::max(rounding_, touchingGap(footprint[0].point, 0));
    Axis widest{{}, {}, -kInfinity, false};
    bool isKnown = false;
    forEachAxis(at, hull_, footprint, [&](const Axis& axis) {
      if (axis.gap > widest.gap) widest = axis;
      for (const Vec2& last : lastNormals_)
        isKnown |= axis.gap >= -touching && dot(last, axis.normal) > kSameWall;
    });
    if (widest.gap > (isKnown ? kSkin * hull_.outerRadius() : touching)) return;

    forEachAxis(at, hull_, footprint, [&](const Axis& axis) {
      if (axis.gap < std::min(-touching, widest.gap)) return;
      const std::size_t first = points_.size();
      forEachFacingCorner(at, hull_, footprint, axis, [&](const Vec2& corner, double gap) {
        points_.push_back({gap, cross(corner, axis.local)});
      });
      edges_.push_back({axis.normal, first, points_.size()});
    });
    pieceEnds_.push_back(edges_.size());
    normals_.push_back(widest.normal);
  }

  // The least part of a unit direction along the edge's normal that leaves every point that clearance (m). A
  // step with no turn keeps its distance, and so runs exactly along the wall.
  double leastOpening(const Edge& edge, double distance, double turn, double clearance) const {
    double least = turn == 0 ? 0 : -kInfinity;
    for (std::size_t i = edge.firstPoint; i < edge.endPoint; ++i)
      least =
          std::max(least, (clearance - std::max(points_[i].gap, 0.0) - turn * points_[i].lever) / distance);
    return least;
  }

  bool isOpen(const Vec2& direction, double distance, double turn) const {
    std::size_t first = 0;
    for (const std::size_t end : pieceEnds_) {
      bool parted = false;
      for (; first < end; ++first) {
        const Edge& edge = edges_[first];
        parted = parted || dot(edge.normal, direction) >= leastOpening(edge, distance, turn, 0) - kAlongWall;
      }
      if (!parted) return false;
    }
    return true;
  }

  const Scene& scene_;
  const Hull& hull_;
  Effort& effort_;
  double rounding_ = 0;  // m
  std::vector<Point> points_;
  std::vector<Edge> edges_;
  std::vector<std::size_t> pieceEnds_;  // in `edges_`
  std::vector<Vec2> normals_;           // of each piece's widest gap
  std::vector<Vec2> lastNormals_;
};

class SlidingWalls final : public WallLaw {
 public:
  SlidingWalls(const Handling& handling, const Hull& hull, double restSpeed, const Scene& scene,
               Effort& effort)
      : handling_(handling),
        step_(kSlideStep * hull.outerRadius()),
        restSpeed_(restSpeed),
        contact_(scene, hull, effort) {}

  Intent next(KartState& kart) override {
    if (touched_ || !contact_.isEmpty()) contact_.update(kart.pose);
    if (!touched_ && contact_.isEmpty())
      return freeLeg(handling_, kart, speedChange(handling_, kart.speed, kart.throttle), kart.steer);
    if (struck_) loseSpeed(kart);
    struck_.reset();
    if (const std::optional<Intent> intent = slide(kart)) return *intent;

    // What was left of its speed is lost, but the throttle may take it the other way.
    const bool reverses = kart.speed * kart.throttle < 0;
    kart.speed = 0;
    if (reverses) {
      stalls_ = 0;
      if (const std::optional<Intent> intent = slide(kart)) return *intent;
    }
    Intent intent = freeLeg(handling_, kart, {}, spinHeld_ ? 0 : kart.steer);
    if (!intent.leg.pace.isStill()) intent.leg.longest = kSlideTurn / std::abs(intent.leg.pace.turnRate());
    return intent;
  }

  void controlsChanged() override {
    stalls_ = 0;
    spinHeld_ = false;
  }

  void moved(const KartState& /*kart*/, const Intent& intent, double duration, bool touched) override {
    const Leg& leg = intent.leg;
    const double progress = leg.pace.distanceAt(duration) / step_ +
                            std::abs(leg.shape().turnRate()) * leg.along(duration) / kSlideTurn;
    const bool stalled = touched && progress < kStalledShare;
    if (leg.pace.direction() == 0) {
      spinHeld_ = touched;
      if (!stalled) stalls_ = 0;
    } else if (stalled) {
      ++stalls_;
    } else if (progress >= kStalledShare) {
      stalls_ = 0;
      spinHeld_ = false;
    }
    touched_ = touched;
  }

  bool meet(KartState& kart, const Touch& touch, const Leg& leg) override {
    if (!touch.drivenInto || kart.speed == 0) return false;
    struck_ = signOf(kart.speed) * leg.courseIn(kart.pose);
    const double closing = -dot(*struck_, touch.normal) * std::abs(kart.speed);
    return contact_.isEmpty() || (closing >= restSpeed_ && !contact_.leansOn(touch.normal));
  }

 private:
  // Coulomb's law: the share of a speed or a push along `from` that is left along the wall.
  double shareLeft(const Vec2& from, const Vec2& along) const {
    return std::clamp(dot(from, along) - handling_.wallFriction * std::abs(cross(from, along)), 0.0, 1.0);
  }

  void loseSpeed(KartState& kart) const {
    const std::optional<Vec2> along = contact_.openDirection(*struck_, step_, 0);
    const double share = along ? shareLeft(*struck_, *along) : 0;
    const bool goesOn = along && dot(*along, directionDeg(kart.pose.headingDeg)) * kart.speed > 0;
    kart.speed = goesOn ? share * kart.speed + 0.0 : 0;
  }

  // Nothing if the kart cannot move along.
  std::optional<Intent> slide(const KartState& kart) const {
    const double direction = signOf(kart.speed != 0 ? kart.speed : kart.throttle);
    if (direction == 0 || stalls_ > kMostStalls) return std::nullopt;
    const Vec2 ahead = direction * directionDeg(kart.pose.headingDeg);
    const std::optional<Vec2> along = contact_.openDirection(ahead, step_, 0);
    const bool steers = stalls_ == 0 && kart.steer != 0;
    // A kart that a turn has jammed between two walls can only leave by turning as it drives.
    if (!along && !(steers && (spinHeld_ || handling_.steering == Handling::kBicycle))) return std::nullopt;

    const SpeedChange change =
        changeAlongWall(kart, along.value_or(ahead) == ahead ? 1 : shareLeft(ahead, *along));
    Leg leg{{kart.pose, kart.speed, change.acceleration, 0}};
    if (leg.pace.isStill()) return std::nullopt;
    leg.longest = std::min(leg.pace.timeToCover(step_), change.duration);
    if (along) leg.path = Motion::skid(kart.pose, direction, 0, direction * *along);
    if (steers) steer(leg, kart, change, ahead);
    if (!leg.path) return std::nullopt;
    return Intent{leg, change};
  }

  // The wall takes its part of the push and of the top speed.
  SpeedChange changeAlongWall(const KartState& kart, double share) const {
    Handling slowed = handling_;
    const double pace = std::abs(kart.speed);
    for (double* limit : {&slowed.maxSpeed, &slowed.maxReverse}) {
      *limit *= share;
      // The limit moves as the kart turns, and chasing it exactly would take ever shorter steps.
      if (share < 1 && std::abs(pace - *limit) <= kNearLimit * *limit) *limit = pace;
    }
    SpeedChange change = speedChange(slowed, kart.speed, kart.throttle);
    if (std::abs(change.finalSpeed) > std::abs(kart.speed)) {
      change.acceleration *= share;
      change.duration /= share;
    }
    return change;
  }

  // Gives a straight leg as much of the turn as the walls allow.
  void steer(Leg& leg, const KartState& kart, const SpeedChange& change, const Vec2& ahead) const {
    const double direction = leg.pace.direction();
    const double rate = kart.steer * handling_.turnRateDeg * kRadiansPerDegree;
    const bool onSpot = handling_.steering == Handling::kSpot;
    double duration = leg.longest;
    double curvature = 0;
    if (!onSpot) {
      const double fastest = leg.pace.fastest(0, duration);
      curvature =
          curveWithinGrip(handling_, kart.steer, fastest, {0, kInfinity, change.finalSpeed}).curvature;
      duration = std::min(duration, leg.pace.timeToCover(kSlideTurn / std::abs(curvature)));
    } else if (rate != 0) {
      duration = std::min(duration, kSlideTurn / std::abs(rate));
      curvature = direction * rate / leg.pace.fastest(0, duration);
    }
    const double distance = leg.pace.distanceAt(duration);
    if (curvature == 0 || !(distance > 0)) return;
    for (const double share : {1.0, 0.25, 0.0625}) {
      const double turn = direction * share * curvature * distance;
      const Vec2 course = onSpot ? Vec2{1, 0} : courseOnCurve(handling_, share * curvature);
      const Vec2 wanted = turned(turned(ahead, course), directionDeg(turn / 2 / kRadiansPerDegree));
      if (const std::optional<Vec2> open = contact_.openDirection(wanted, distance, turn)) {
        leg.path = Motion::skid(kart.pose, direction, share * curvature, direction * *open);
        leg.longest = duration;
        return;
      }
    }
  }

  const Handling& handling_;
  double step_;       // m
  double restSpeed_;  // m/s
  WallContact contact_;
  bool touched_ = false;        // at the end of the last leg
  std::optional<Vec2> struck_;  // the way that it was going, if it drove into something then
  int stalls_ = 0;
  bool spinHeld_ = false;  // a wall stops it from turning on the spot
};

}  // namespace

std::unique_ptr<WallLaw> slidingWalls(const Handling& handling, const Hull& hull, double restSpeed,
                                      const Scene& scene, Effort& effort) {
  return std::make_unique<SlidingWalls>(handling, hull, restSpeed, scene, effort);
}

}  // namespace carom::kart
