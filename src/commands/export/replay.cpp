#include "commands/export/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "batch/runner/worker.hpp"

namespace carom {
namespace {

constexpr std::size_t kMaxReplayFrames = 5'000'000;  // of all bodies together
constexpr double kMarkRadius = 0.04;                 // m

class ReplaySink final : public RecordSink {
 public:
  ReplaySink(Replay& replay, const std::string& label)
      : RecordSink(true, true), replay_(replay), label_(label) {}

  void frame(std::uint64_t run, const Frame& frame, const Vec2&) override {
    countOne(run);
    Track& track = replay_.tracks[std::string(frame.body)];
    track.keys.push_back({frame.t, frame.position, frame.orientation});
    track.jumps &= frame.velocity == Vec3() && frame.spin == Vec3();
    replay_.start = std::min(replay_.start, frame.t);
    replay_.end = std::max(replay_.end, frame.t);
    if (frame.body != "camera") replay_.action.add(frame.position);
  }

  void event(std::uint64_t run, const Event& event) override {
    if (event.event == "pickup") replay_.collected.emplace(event.other, event.t);
    if (event.event != "hit") return;
    countOne(run);
    replay_.scenery.fixed.push_back(
        {fmt::format("mark.{}", replay_.marked.size()), "mark", Sphere{event.position, kMarkRadius}});
    replay_.marked.push_back(event.t);
  }

 private:
  void countOne(std::uint64_t run) {
    if (++count_ <= kMaxReplayFrames) return;
    throw InputError(
        fmt::format("{}: run {} has more than {} frames of its bodies, which is the most for a replay; lower "
                    "sim.fps or sim.max_time",
                    label_, run, kMaxReplayFrames));
  }

  Replay& replay_;
  const std::string& label_;
  std::size_t count_ = 0;
};

}  // namespace

Replay recordReplay(const Plan& plan, std::uint64_t run, bool simd) {
  Replay replay;
  replay.name = fmt::format("{} run {}", plan.kind().name, run);
  Worker worker(plan, simd);
  const Setup& setup = worker.load(run);
  replay.scenery = setup.model->scenery();
  replay.camera = setup.camera;
  ReplaySink sink(replay, plan.scenario.label);
  worker.simulate({run, run + 1}, true, &sink);
  return replay;
}

}  // namespace carom
