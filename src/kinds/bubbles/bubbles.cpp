#include <fmt/core.h>

#include <algorithm>

#include "base/math/random.hpp"
#include "kinds/bubbles/settings.hpp"
#include "kinds/kinds.hpp"
#include "model/controls.hpp"
#include "model/frame_clock.hpp"

namespace carom::bubbles {
namespace {

enum Result { kAllTrapped, kSomeFree };

constexpr double kMostWork = 2e9;                 // steps
constexpr std::uint64_t kWorkToReview = 1 << 22;  // steps from one forecast to the next
// The work of a heap grows as its square, so it is forecast more often, with an allowance for a passing peak.
constexpr std::uint64_t kPairsToReview = 1 << 23;
constexpr double kHeapAllowance = 1.5;

// The common speed under the controls, and the map that it makes between time (s) and travel (m).
class Pace {
 public:
  explicit Pace(const Settings& settings) : limits_(settings.speedLimits), speed_(settings.speed) {}

  void apply(const Control& control) {
    travel_ = travelAt(control.t);
    since_ = control.t;
    if (control.speed) speed_ = std::clamp(speed_ + *control.speed, limits_.x, limits_.y);
    paused_ = control.pause.value_or(paused_);
  }

  // These hold from the last control applied until the next.
  double speed() const { return paused_ ? 0 : speed_; }  // m/s
  double travelAt(double t) const { return travel_ + speed() * (t - since_); }
  double timeAt(double travel) const { return speed() > 0 ? since_ + (travel - travel_) / speed() : since_; }

 private:
  Vec2 limits_;   // m/s
  double speed_;  // m/s
  bool paused_ = false;
  double since_ = 0;   // s
  double travel_ = 0;  // m, by then
};

std::string bodyName(std::uint32_t bubble) { return "bubble." + std::to_string(bubble); }

Vec3 onFloor(const Vec2& v) { return {v.x + 0.0, v.y + 0.0, 0}; }  // adding zero turns -0 into 0

double totalTravel(const Settings& settings, Timeline& timeline) {
  Pace pace(settings);
  timeline.start(settings.controls);
  timeline.takeThrough(settings.sim.maxTime, [&](std::size_t i) { pace.apply(settings.controls[i]); });
  timeline.rewind();
  return pace.travelAt(settings.sim.maxTime);
}

// How things stood at the last forecast.
struct Review {
  std::uint64_t work = 0;
  std::uint64_t pairs = 0;
  double travel = 0;  // m
};

class Run {
 public:
  Run(const Settings& settings, std::uint64_t seed, Swarm& swarm, Timeline& timeline, Recorder* recorder)
      : settings_(settings),
        directions_(seed, "bubbles.directions_deg"),
        swarm_(swarm),
        timeline_(timeline),
        frames_(recorder && recorder->wantsFrames ? recorder : nullptr),
        events_(recorder && recorder->wantsEvents ? recorder : nullptr) {
    swarm_.reset(settings, settings.released());
  }

  // The settings must be valid. Throws BadValue as soon as the run is seen to need too much work.
  void play(Outcome& outcome) {
    const double end = settings_.sim.maxTime;
    FrameClock clock(settings_.sim.fps, 0, frames_ ? frames_->times : std::span<const double>());
    // Each turn takes a control, releases a bubble or reaches the end.
    do {
      const double until = std::min({timeline_.nextTime(), nextRelease(), end});
      if (frames_) clock.takeBefore(until, [&](double t) { writeFrames(t, until); });
      advance(until, until);
      now_ = until;
      timeline_.takeThrough(now_, [&](std::size_t i) { pace_.apply(settings_.controls[i]); });
      while (nextRelease() <= now_) release();
    } while (now_ < end);
    advance(end, end);
    if (frames_) writeFrames(end, end);
    if (events_) events_->event({.t = end, .event = "end"});

    outcome.result = allTrapped() ? kAllTrapped : kSomeFree;
    outcome.time = end;
    outcome.own = {static_cast<double>(swarm_.trapped()), static_cast<double>(collisions_),
                   allTrapped() ? lastTrap_ : kAbsent, static_cast<double>(bounces_)};
  }

 private:
  bool allTrapped() const { return static_cast<int>(swarm_.trapped()) == settings_.count; }

  double nextRelease() const {
    return static_cast<int>(swarm_.size()) < settings_.count ? swarm_.size() * settings_.interval : kInfinity;
  }

  void release() {
    const std::uint32_t i = swarm_.size();
    const std::vector<double>& given = settings_.directionsDeg;
    const SinCos direction =
        sinCosDeg(given.empty() ? 45 + 40 * directions_.uniform(0, i) : given[i % given.size()]);
    swarm_.release(pace_.travelAt(now_), {direction.cos, direction.sin});
    if (events_)
      events_->event({now_, "release", bodyName(i), {}, onFloor(swarm_.position(i)), pace_.speed()});
  }

  // Handles everything due by `t`, in a stretch that no control or release interrupts before `until`.
  void advance(double t, double until) {
    const double travel = pace_.travelAt(t);
    while (swarm_.dueBy(travel)) {
      const Happening happening = swarm_.step();
      if (swarm_.work() >= review_.work + kWorkToReview) reviewWork(review_, 1);
      if (swarm_.pairsTried() >= heapReview_.pairs + kPairsToReview) reviewWork(heapReview_, kHeapAllowance);
      if (happening.type == Happening::kNothing) continue;
      const double when = std::clamp(pace_.timeAt(swarm_.travel()), now_, until);
      if (happening.type == Happening::kTrap) {
        lastTrap_ = when;
      } else {
        ++(happening.type == Happening::kCollision ? collisions_ : bounces_);
      }
      if (events_) writeEvent(when, happening);
    }
  }

  // The rate of collisions cannot be known beforehand, so it is measured. This also bounds every loop.
  void reviewWork(Review& last, double allowance) {
    const double recent = static_cast<double>(swarm_.work() - last.work);
    const double allowed = kMostWork - static_cast<double>(swarm_.work());
    const double travel = swarm_.travel();
    if (allowed < 0 || recent * (totalTravel_ - travel) > allowance * allowed * (travel - last.travel)) {
      throw WorkLimit(
          "sim.max_time",
          fmt::format("at their rate by t = {:.6g}, the bubbles would need more than the {:.0f} steps "
                      "allowed to reach {} s; shorten the run, or use fewer, smaller or slower bubbles",
                      pace_.timeAt(travel), kMostWork, settings_.sim.maxTime));
    }
    last = {swarm_.work(), swarm_.pairsTried(), travel};
  }

  void writeEvent(double t, const Happening& happening) {
    const std::string body = bodyName(happening.bubble);
    const Vec3 position = onFloor(swarm_.position(happening.bubble));
    const double speed = happening.speed * pace_.speed();
    if (happening.type == Happening::kTrap)
      return events_->event({t, "trap", body, "circle", position, speed});
    const std::string other = happening.type == Happening::kCollision ? bodyName(happening.other)
                              : happening.type == Happening::kWall    ? "wall"
                                                                      : "circle";
    events_->event({t, "impact", body, other, position, speed, onFloor(happening.normal)});
  }

  void writeFrames(double t, double until) {
    advance(t, until);
    const double travel = pace_.travelAt(t);
    for (std::uint32_t i = 0; i < swarm_.size(); ++i) {
      frames_->frame(
          {t, bodyName(i), onFloor(swarm_.position(i, travel)), onFloor(swarm_.velocity(i) * pace_.speed())});
    }
  }

  const Settings& settings_;
  RandomStream directions_;
  Swarm& swarm_;
  Timeline& timeline_;
  Recorder* frames_;
  Recorder* events_;
  Pace pace_{settings_};
  double totalTravel_ = totalTravel(settings_, timeline_);  // m
  double now_ = 0;                                          // s, when the present stretch began
  double lastTrap_ = 0;                                     // s
  std::uint64_t collisions_ = 0;
  std::uint64_t bounces_ = 0;
  Review review_;
  Review heapReview_;
};

class BubblesModel final : public Model {
 public:
  void declare(Fields& fields) override { declareSettings(fields, settings_); }
  const SimSettings& sim() const override { return settings_.sim; }
  void validate() override { validateSettings(settings_); }

  void run(Outcome& outcome, Recorder* recorder) override {
    validate();
    Run(settings_, seed, swarm_, timeline_, recorder).play(outcome);
  }

  Scenery scenery() override {
    const double radius = settings_.radius;
    const double thickness = settings_.square / 100;
    const double middle = (settings_.square + thickness) / 2;
    const double half = settings_.square / 2 + thickness;
    Scenery scenery;
    for (const double side : {-middle, middle}) {
      scenery.fixed.push_back({"wall", "wall", Box{{side, 0, 0}, {thickness / 2, half, radius}}});
      scenery.fixed.push_back({"wall", "wall", Box{{0, side, 0}, {half, thickness / 2, radius}}});
    }
    const double tube = thickness / 4;
    scenery.fixed.push_back({"circle", "rim", Torus{{}, kUnitZ, settings_.circle + tube, tube}});
    for (std::uint32_t i = 0, count = settings_.released(); i < count; ++i) {
      scenery.bodies.push_back({bodyName(i), "ball", Sphere{{}, radius}});
    }
    scenery.display = {.view = "top",
                       .scoreEvent = "trap",
                       .scoreName = "trapped",
                       .topSpeed = settings_.speedLimits.y,
                       .liveSpeed = true};
    return scenery;
  }

 private:
  Settings settings_;
  Swarm swarm_;  // one run leaves the memory of these two for the next
  Timeline timeline_;
};

constexpr std::array<std::string_view, 2> kResults{"trapped", "free"};
constexpr std::array<Column, 4> kColumns{{
    {"trapped", ColumnType::Count, "", "Bubbles inside the circle at the end."},
    {"collisions", ColumnType::Count, "", "Collisions between two bubbles."},
    {"all_trapped_time", ColumnType::Measured, "s", "When the last bubble was trapped; empty if any is not."},
    {"bounces", ColumnType::Count, "", "Bounces off the square and the circle."},
}};

constexpr std::string_view kStarter = R"({
  "carom": 1,
  "kind": "bubbles",
  "bubbles": {"count": 5, "radius": 0.4, "speed": 2, "interval": 1, "collision": "reflect"},
  "controls": [
    {"t": 10, "speed": 1},
    {"t": 15, "pause": true},
    {"t": 16, "pause": false}
  ],
  "sim": {"max_time": 30}
}
)";

}  // namespace
}  // namespace carom::bubbles

namespace carom {

const Kind& bubblesKind() {
  static const Kind kind{
      .name = "bubbles",
      .summary = "Bubbles that bounce in a square until a circle traps them",
      .engine = {"bubbles", 1},
      .results = bubbles::kResults,
      .madeResults = 1,
      .columns = bubbles::kColumns,
      .starter = bubbles::kStarter,
      .makeModel = []() -> std::unique_ptr<Model> { return std::make_unique<bubbles::BubblesModel>(); },
      .mainColumns = {"trapped", "all_trapped_time", "collisions", "bounces"},
      .score = {.column = "trapped", .unit = "trapped", .drawsItself = true}};
  return kind;
}

}  // namespace carom
