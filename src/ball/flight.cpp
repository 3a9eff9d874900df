#include "ball/flight.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/instruction_set.hpp"

namespace carom::ball {
namespace {

const Kernels* chooseKernels() {
  checkInstructionSet();
  [[maybe_unused]] const InstructionSet set = instructionSet();
#if defined(__x86_64__)
  static constexpr Kernels kAvx512{flyAvx512, rollAvx512, pressAvx512};
  static constexpr Kernels kAvx2{flyAvx2, rollAvx2, pressAvx2};
  static constexpr Kernels kSse4{flySse4, rollSse4, pressSse4};
  if (set == InstructionSet::Avx512) return &kAvx512;
  if (set == InstructionSet::Avx2) return &kAvx2;
  if (set == InstructionSet::Sse4) return &kSse4;
#elif defined(__aarch64__)
  static constexpr Kernels kBaseline{flyBaseline, rollBaseline, pressBaseline};
  if (set == InstructionSet::Baseline) return &kBaseline;
#endif
  return nullptr;
}

}  // namespace

const Kernels* laneKernels() {
  static const Kernels* const kernels = chooseKernels();
  return kernels;
}

Report runKernel(std::size_t mode, const Job& job) {
  static constexpr Kernels kSingle{flySingle, rollSingle, pressSingle};
  return (job.count == 1 ? kSingle : *laneKernels())[mode](job);
}

void checkGrowth(const Ball& ball) {
  if (ball.physics->integrator < Integrator::Euler || sumOfParts(ball.state.velocity) < 1e13) return;
  throw BadValue(
      "sim.integrator",
      fmt::format("is \"{}\", whose error grew without bound; use \"adaptive\" or a shorter sim.step",
                  ball.physics->integrator == Integrator::Euler ? "euler" : "semi_implicit"));
}

void flyFreely(std::span<Ball* const> balls) {
  const std::size_t most = balls.size() > 1 && laneKernels() != nullptr ? kChunk : 1;
  for (std::size_t first = 0; first < balls.size(); first += most)
    runKernel(0, {&balls[first], static_cast<int>(std::min(most, balls.size() - first))});
}

Arc nextArc(Ball& ball) {
  checkGrowth(ball);
  Arc arc{ball.state, ball.state, 0, Arc::Form::Smooth, {ball.state.position, ball.state.velocity}};
  Ball* const one = &ball;
  flySingle({&one, 1, nullptr, 1, &arc});
  return arc;
}

}  // namespace carom::ball
