#include <fmt/core.h>

#include "kinds/basketball/player.hpp"
#include "kinds/basketball/rules.hpp"
#include "kinds/kinds.hpp"
#include "model/frame_clock.hpp"

namespace carom {
namespace basketball {
namespace {

struct AimSettings {
  double depth = 0.03;  // m
  double left = 0;      // m
  std::optional<double> entryAngleDeg;
  std::optional<Vec2> board;  // m: y and z
};

void declareAim(Fields& f, AimSettings& aim) {
  f.number("board", aim.board, kCoordinate,
           "Aims the touch at this [y, z] of the board. It overrides depth and left.");
  if (f.offers(!aim.board, "shot.aim.board overrides it")) {
    f.number("depth", aim.depth, kCoordinate,
             "How far past the ring's centre it comes down through hoop.height.");
    f.number("left", aim.left, kCoordinate, "How far to the shooter's left of the centre.");
  }
  f.number("entry_angle_deg", aim.entryAngleDeg, {"deg", 0, 90},
           "Its angle below the horizontal there. The elevation is then solved too.");
}

class BasketballModel final : public ShotModel {
 public:
  BasketballModel() {
    launch_.position = {4, 0, 2.13};
    launch_.elevationDeg.value = 52;
    launch_.backspinHz = 3;
  }

  void declare(Fields& fields) override {
    const Unused unused = unusedKeys(fields, world_, ball_);
    declareCommon(fields, world_, sim_, unused, true);
    declareCourt(fields, court_, ball_);
    declareBall(fields, ball_, unused);
    fields.of(Part::Play).as(KeyRole::Release).group("shot", "How the ball is released.", [&](Fields& f) {
      declareLaunch(f, launch_, true, aim_.entryAngleDeg.has_value(),
                    [&](Fields& aim) { declareAim(aim, aim_); });
      f.as(KeyRole::Rule)
          .number("points", points_, {"", 0, 100},
                  "What a made shot is worth. Unset: 2, or 3 from beyond the league's line.");
    });
    declareObstacles(fields, obstacles_, ObstacleUse::Shot, sportOf(ball_, "basketball"));
    declareGates(fields, gates_);
    declarePlayer(fields.of(Part::Play), player_);
  }

  void run(Outcome& outcome, Recorder* recorder) override {
    if (!player_.present || recorder == nullptr || !launched()) return ShotModel::run(outcome, recorder);
    PlayerRecorder withPlayer(*recorder, *this);
    ShotModel::run(outcome, &withPlayer);
  }

  std::vector<BadValue> warnings() override {
    if (ball_.radius <= court_.hoop.innerRadius) return {};
    return {
        {"hoop.inner_radius", fmt::format("is {:.6g} m, so a ball of radius {:.6g} m can never pass the ring",
                                          court_.hoop.innerRadius, ball_.radius)}};
  }

  Scenery scenery() override {
    Scenery scenery;
    addCourt(court_, scenery);
    addObstacles(obstacles_, scenery);
    addGates(gates_, scenery);
    addBall(ball_, scenery);
    addPlayerBodies(player_, scenery);
    return scenery;
  }

 private:
  // Passes a shot's records on, with the player beside each frame of the ball. The first of those, the
  // release, is preceded by the wind-up.
  class PlayerRecorder final : public Recorder {
   public:
    PlayerRecorder(Recorder& next, const BasketballModel& model)
        : Recorder(next.wantsFrames, next.wantsEvents), next_(next), model_(model) {
      times = next.times;
    }

    void frame(const Frame& ball) override {
      if (ball.body != "ball") return next_.frame(ball);  // a moving obstacle
      if (!player_) {
        player_.emplace(model_.player_, ball, model_.ball_.radius, model_.world_.gravity);
        FrameClock(model_.sim_.fps, player_->start()).takeBefore(0, [this](double t) {
          write(player_->carriedBall(t));
        });
      }
      write(ball);
    }

    void event(const Event& event) override { next_.event(event); }

   private:
    void write(const Frame& ball) {
      next_.frame(ball);
      for (const Frame& body : player_->bodies(ball.t)) next_.frame(body);
    }

    Recorder& next_;
    const BasketballModel& model_;
    std::optional<Player> player_;
  };

  void addFixtures(ball::Scene& scene) const override { addCourt(court_, scene); }

  void buildRules() override {
    const Scoring& scoring = scorings_[setting().index] = scoringOf(court_, setting().arena);
    if (setting().arena.endHeight >= scoring.scoreHeight) {
      throw BadValue("sim.end_height",
                     fmt::format("is {}, which leaves no room to score; it must be below {:.6g} m, one "
                                 "ball radius under the ring",
                                 setting().arena.endHeight, scoring.scoreHeight));
    }
  }

  ball::Watch watch(bool columns) const override { return watchOf(scorings_[setting().index], columns); }

  bool decidesEarly() const override { return true; }

  Vec2 bearing() const override { return unitOr(-Vec2(launch_.position.x, launch_.position.y), Vec2(-1, 0)); }

  std::optional<ball::Target> target(const Vec2& ahead) const override {
    if (!aim_.board) {
      const Vec2 place = aim_.depth * ahead + aim_.left * Vec2(-ahead.y, ahead.x);
      return targetOf(launch_, {place.x, place.y, court_.hoop.height}, kUnitZ, aim_.entryAngleDeg);
    }
    const Board& board = court_.board;
    const Vec2& spot = *aim_.board;
    if (!board.present) throw BadValue("shot.aim.board", "needs a board, but board is false");
    return targetOf(launch_, {ball_.radius - board.offset, spot.x, spot.y}, kUnitX, aim_.entryAngleDeg);
  }

  bool readsRelease() const override { return player_.present; }

  Attempt& newAttempt(int ticket, const ball::Stance& stance, const ball::State& first,
                      bool columns) override {
    const Vec3 from = player_.present
                          ? standingPlace(player_, {0, {}, first.position, first.velocity}, ball_.radius)
                          : first.position;
    attempts_[ticket].reset(scorings_[setting().index], stance, points_ ? *points_ : pointsFrom(court_, from),
                            columns);
    return attempts_[ticket];
  }

  Court court_;
  AimSettings aim_;
  PlayerSettings player_;
  std::optional<int> points_;
  Pool<Scoring> scorings_;  // by setting
  Pool<BasketballAttempt> attempts_;
};

constexpr std::string_view kStarter = R"({
  "carom": 1,
  "kind": "basketball",
  "name": "A jump shot, with a skilled shooter's spread",
  "league": "nba",
  "shot": {"position": [4, 0, 2.13], "elevation_deg": 52, "backspin_hz": 3},
  "noise": {
    "shot.speed": {"normal": 0.08},
    "shot.elevation_deg": {"normal": 1.3},
    "shot.azimuth_deg": {"normal": 1}
  },
  "samples": 10
}
)";

}  // namespace
}  // namespace basketball

const Kind& basketballKind() {
  using namespace basketball;
  static const Kind kind{
      .name = "basketball",
      .summary = "A shot at a regulation hoop",
      .engine = kBallEngine,
      .results = kResults,
      .madeResults = 3,
      .columns = kColumns,
      .starter = kStarter,
      .makeModel = []() -> std::unique_ptr<Model> { return std::make_unique<BasketballModel>(); },
      .mainColumns = {"entry_depth", "entry_left", "rim_hits", "board_hits", "speed", "elevation_deg",
                      "entry_angle_deg"},
      .score = {.column = "points", .unit = "points"},
      .missColumns = {"entry_depth", "entry_left"}};
  return kind;
}

}  // namespace carom
