#include "ball/simulator.hpp"

#include <algorithm>

#include "ball/trace.hpp"
#include "base/error.hpp"

namespace carom::ball {

void Simulator::play(Shot& shot, Mode start) {
  shot.hold = &ownHold_;
  shot.mode = start;
  finish(shot);
}

void Simulator::begin(Shot& shot) {
  if (shot.state.t >= shot.endTime) {
    shot.ending = Ending::Timeout;
  } else if (shot.mode == Mode::Placed) {
    contact_.begin(shot);
  }
}

void Simulator::wait(Shot& shot, double seconds) {
  shot.ending = Ending::None;
  shot.endTime = shot.state.t + seconds;
  if (Contact::firstWake(shot) < shot.endTime) play(shot);
  if (shot.ending == Ending::Rest || shot.ending == Ending::None) {
    shot.ending = Ending::None;
    shot.arena->advance(shot, shot.state, shot.endTime - shot.state.t, 1);
  }
  if (shot.ending == Ending::Timeout) shot.ending = Ending::None;
}

// Each turn counts as a step, and the arena limits the steps.
void Simulator::finish(Shot& shot) {
  if (shot.ending == Ending::Failed)
    std::rethrow_exception(
        std::ranges::find(failures_, &shot, [](const auto& pair) { return pair.first; })->second);
  if (shot.ending != Ending::None) return;
  shot.arena->scene->trim();
  begin(shot);
  Ball* const one = &shot;
  while (shot.ending == Ending::None) {
    std::uint64_t attended = 0;
    const Report report = runChunk({&one, 1}, shot.mode, shot.arena->watch, kMostSteps, attended);
    if (attended != 0) attend(shot, endOf(shot, report, 0), 0);
  }
}

template <class Work>
void Simulator::attempt(Shot& shot, const Work& work) {
  try {
    work();
  } catch (const BadValue&) {
    shot.ending = Ending::Failed;
    failures_.emplace_back(&shot, std::current_exception());
  }
}

void Simulator::playAll(std::span<Shot* const> shots, const Watch& watch, std::int64_t mostSteps) {
  failures_.clear();
  if (holds_.size() < shots.size()) holds_.resize(shots.size());
  for (std::size_t i = 0; i < shots.size(); ++i) shots[i]->hold = &holds_[i];
  if (shots.size() < 2 || laneKernels() == nullptr) return;
  shots[0]->arena->scene->trim();
  arcs_.resize(kChunk);
  rebounds_.resize(kChunk);
  Ball* unbegun = nullptr;
  std::array<Ball**, 4> ends{nullptr, nullptr, nullptr, &unbegun};  // by Mode
  for (std::size_t mode = 0; mode < pools_.size(); ++mode) {
    pools_[mode].resize(std::max(pools_[mode].size(), shots.size() + 1));
    ends[mode] = pools_[mode].data();
  }
  const auto file = [&](Shot& shot) {
    Ball**& end = ends[static_cast<std::size_t>(shot.mode)];
    *end = &shot;
    end += static_cast<int>(shot.ending == Ending::None) & static_cast<int>(shot.steps <= mostSteps);
  };
  for (Shot* shot : shots) {
    if (shot->ending == Ending::None) attempt(*shot, [&] { begin(*shot); });
    file(*shot);
  }
  // The fullest pool goes next. Its shots are filed again, never ahead of those that it has yet to take.
  while (true) {
    std::size_t mode = 0;
    const auto sizeOf = [&](std::size_t of) -> std::size_t { return ends[of] - pools_[of].data(); };
    for (std::size_t other = 1; other < pools_.size(); ++other)
      mode = sizeOf(other) > sizeOf(mode) ? other : mode;
    const std::span<Ball*> pool(pools_[mode].data(), sizeOf(mode));
    if (pool.empty()) return;
    ends[mode] = pool.data();
    movedInLanes_ += pool.size();
    for (std::size_t first = 0; first < pool.size(); first += kChunk) {
      const std::span<Ball*> chunk = pool.subspan(first, std::min<std::size_t>(kChunk, pool.size() - first));
      std::uint64_t attended = 0;
      const Report report = runChunk(chunk, static_cast<Mode>(mode), watch, mostSteps, attended);
      // Like work is done together, here and in the next turn, which suits both the CPU and the lanes.
      std::array<Shot*, kChunk> others;
      forEachBit(attended, [&](int i) { others[i] = static_cast<Shot*>(chunk[i]); });
      Ball** end = ends[mode];
      forEachBit(~attended & ~std::uint64_t{0} >> (kChunk - chunk.size()), [&](int i) { *end++ = chunk[i]; });
      ends[mode] = end;
      for (const std::uint64_t some : {attended & report.withArc, attended & ~report.withArc}) {
        forEachBit(some, [&](int i) {
          Shot& shot = *others[i];
          attempt(shot, [&] { attend(shot, endOf(shot, report, i), i); });
          file(shot);
        });
      }
    }
  }
}

void Simulator::beginPlanning(Shot& shot) {
  shot.hold = &ownHold_;
  shot.planned = arcs_.data();
  begin(shot);
}

const Arc* Simulator::plan(Shot& shot) {
  Ball* const one = &shot;
  while (shot.ending == Ending::None) {
    if (shot.mode == Mode::Stepping) {
      plannedEnd_ = {true, true};
    } else {
      std::uint64_t attended = 0;
      plannedEnd_ = endOf(shot, runChunk({&one, 1}, shot.mode, shot.arena->watch, kMostSteps, attended), 0);
    }
    if (plannedEnd_.withArc && arcs_[0].duration > 0) return arcs_.data();
    commit(shot);
  }
  return nullptr;
}

void Simulator::commit(Shot& shot) { attend(shot, plannedEnd_, 0); }

void Simulator::cut(Shot& shot, double t) {
  Arc& arc = arcs_[0];
  arc.cutAt(std::clamp(t - arc.from.t, 0.0, arc.duration));
  shot.state = arc.to;
  shot.arena->follow(shot, arc, plannedEnd_.watched);
}

void Simulator::jolt(Shot& shot) {
  const bool rests = shot.ending == Ending::Rest;
  if (!rests && shot.ending != Ending::None) return;
  shot.ending = Ending::None;
  shot.stride = 0;
  if (rests || shot.mode == Mode::Stepping) return contact_.goOn(shot, true);
  if (shot.mode != Mode::Flying) contact_.resume(shot, false);
}

// Sets a bit of `attended` for each shot that needs scalar code.
Report Simulator::runChunk(std::span<Ball* const> balls, Mode mode, const Watch& watch,
                           std::int64_t mostSteps, std::uint64_t& attended) {
  // On a curved surface a ball may circle on one spot, so Contact takes a look now and then.
  constexpr std::int64_t kStepsBetweenLooks = 512;
  const std::int64_t cost = mode == Mode::Flying ? 1 : kPressedCost;
  const std::int64_t unwatched =
      balls[0]->physics->integrator >= Integrator::Euler ? 0 : std::min(mostSteps, kUnreviewedSteps);
  Job job{balls.data(), static_cast<int>(balls.size()),
          &watch,       std::uint64_t{static_cast<Shot*>(balls[0])->planned != nullptr},
          arcs_.data(), rebounds_.data()};
  std::uint64_t looked = 0;
  for (std::size_t i = 0; i < balls.size(); ++i) {
    Shot& shot = *static_cast<Shot*>(balls[i]);
    if ((shot.steps += cost) > unwatched) [[unlikely]]
      attended |= std::uint64_t{1} << i;
    if (shot.searchesAside || shot.trace != nullptr) [[unlikely]]
      job.wanted |= std::uint64_t{shot.searchesAside || shot.trace->takesFrames()} << i;
  }
  for (std::size_t i = 0; i < balls.size() && mode == Mode::Pressed; ++i)
    looked |= std::uint64_t{static_cast<Shot*>(balls[i])->steps % kStepsBetweenLooks < kPressedCost} << i;
  Report report = runKernel(static_cast<std::size_t>(mode), job);
  report.stopped |= looked;
  attended |= report.withArc | report.stopped | report.late;
  return report;
}

// Out of line, its flags would be stored one by one and loaded as one, which stalls.
CAROM_INLINE Simulator::End Simulator::endOf(Shot& shot, const Report& report, int lane) {
  const auto has = [lane](std::uint64_t bits) { return (bits >> lane & 1) != 0; };
  End end{has(report.withArc),
          has(report.watched),
          has(report.withArc) && (has(report.aside) || shot.searchesAside),
          has(report.stopped),
          has(report.stalled),
          has(report.bounces)};
  Arc& arc = arcs_[lane];
  if (end.withArc && shot.mode == Mode::Pressed)
    arc = Arc::between(arc.from, shot.state, arc.duration, Arc::Form::Pressed);
  if (end.aside) searchAside(shot, arc, end);
  return end;
}

// Cuts the arc short at whatever the kernel does not search.
void Simulator::searchAside(Shot& shot, Arc& arc, End& end) {
  const bool rolls = shot.mode == Mode::Rolling;
  const Ground ground =
      rolls ? Ground{{shot.held().point, shot.held().normal}, shot.held().surface} : Ground{};
  const Stop stop =
      shot.arena->scene->stopAlong(arc, arc.duration + (end.bounces ? kSameInstant : 0), shot.physics->radius,
                                   shot.inOpening, rolls ? &ground : nullptr);
  shot.steps += stop.probes / 4;
  end.bounces = end.bounces && !stop.touches;
  if (stop.time >= arc.duration) return;
  arc.cutAt(stop.time);
  shot.state = arc.to;
  shot.stride = std::min(shot.stride, 0.25 * shot.stride + 2 * stop.time);
  end = {true, end.watched, true, stop.touches, stop.time == 0, false};
}

void Simulator::attend(Shot& shot, const End& end, int lane) {
  const auto& [withArc, watched, aside, stopped, stalled, bounces] = end;
  if (withArc) shot.arena->follow(shot, arcs_[lane], watched);
  if (shot.ending == Ending::None && shot.state.t >= shot.endTime) shot.ending = Ending::Timeout;
  if (shot.ending != Ending::None) return;
  if (shot.physics->integrator >= Integrator::Euler) checkGrowth(shot);
  if (shot.steps > kUnreviewedSteps) reviewProgress(shot);
  if ((stopped || aside) &&
      shot.arena->scene->isInOpening(shot.state.position, shot.inOpening) != shot.inOpening) {
    shot.inOpening = !shot.inOpening;
    return shot.mode == Mode::Flying ? Contact::fly(shot) : contact_.resume(shot, false);
  }
  if (shot.mode == Mode::Stepping) return contact_.goOn(shot, false);
  if (!stopped) return;
  if (shot.mode != Mode::Flying) return contact_.resume(shot, stalled);
  bounces ? contact_.rebound(shot, rebounds_[lane]) : contact_.meet(shot);
}

}  // namespace carom::ball
