#pragma once
// The one builder of arcs, for any law of motion: a Runge-Kutta step, and then Hermite's quintic through its
// ends.

#include "ball/lanes/chunk.hpp"

namespace carom::ball {
namespace {  // NOLINT(cert-dcl59-cpp, google-build-namespaces)

constexpr int kStages = 7;

// The last stage is at the step's end. The second has no part in the end, the position or the error.
struct Tableau {
  double stages[kStages][kStages];
  double position[kStages];  // for the second integral
  double error[kStages];
  double quartic[kStages];  // what the dense output adds to Hermite's cubic
};

// Dormand and Prince (1980), of order 5(4).
constexpr Tableau kDormandPrince{
    {{},
     {1.0 / 5},
     {3.0 / 40, 9.0 / 40},
     {44.0 / 45, -56.0 / 15, 32.0 / 9},
     {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
     {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
     {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84}},
    {35.0 / 384, 0, 50.0 / 159, 25.0 / 192, -243.0 / 6784},
    {71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40},
    {-12715105075.0 / 11282082432, 0, 87487479700.0 / 32700410799, -10690763975.0 / 1880347072,
     701980252875.0 / 199316789632, -1453857185.0 / 822651844, 69997945.0 / 29380423}};

// The classical method, with two idle stages and no estimate of its error.
constexpr Tableau kClassical{
    {{}, {}, {0.5}, {0, 0, 0.5}, {0, 0, 0, 1}, {}, {1.0 / 6, 0, 1.0 / 3, 1.0 / 3, 1.0 / 6}},
    {1.0 / 6, 0, 1.0 / 6, 1.0 / 6},
    {},
    {}};

// One group's arcs, and where they stop.
struct Arcs {
  Motion from;
  Lanes endTime;  // s
  Lanes whole;    // s, the length that is built
  Lanes stride;   // s, the length to try next
  Flags sound;    // its error is within the tolerance; otherwise the ball stays where it is
  Quintic<Lanes3> path;
  Lanes3 mean;  // m/s², as in Arc
  Lanes spread;

  Lanes duration;  // s
  Flags touches;
  Motion to;
};

inline void loadArcs(const Chunk& chunk, Arcs* arcs) {
  for (int group = 0; group < chunk.groups(); ++group) {
    arcs[group].from = chunk.motion(group);
    arcs[group].endTime = CAROM_NUMBERS(chunk.balls(group), endTime);
    arcs[group].stride = CAROM_NUMBERS(chunk.balls(group), stride);
  }
}

// Moves the balls to the ends of their arcs, and reports on them.
inline void storeArcs(const Chunk& chunk, Arcs* all, Report& report) {
  const Job& job = chunk.job;
  std::uint64_t sound = 0;
  for (int group = 0; group < chunk.groups(); ++group) {
    Arcs& arcs = all[group];
    const Motion& from = arcs.from;
    Motion& to = arcs.to;
    const Flags late = arcs.sound && arcs.endTime - from.t <= arcs.duration;
    to.t = choose(late, arcs.endTime, from.t + arcs.duration);
    if (!allOf(arcs.sound)) {
      to.position = chooseEach(arcs.sound, to.position, from.position);
      to.velocity = chooseEach(arcs.sound, to.velocity, from.velocity);
      to.spin = chooseEach(arcs.sound, to.spin, from.spin);
    }
    Ball* const* balls = chunk.balls(group);
#pragma GCC unroll 8
    for (int lane = 0; lane < kGroup; ++lane) {
      take(to, lane, balls[lane]->state);
      balls[lane]->stride = laneOf(arcs.stride, lane);
    }
    sound |= chunk.bits(arcs.sound, group);
    report.late |= chunk.bits(late, group);
    report.stopped |= chunk.bits(arcs.touches, group);
    report.stalled |= chunk.bits(arcs.touches && arcs.duration <= 0.0, group);
  }
  for (int group = 0; group < chunk.groups() && job.watch != nullptr; ++group)
    report.watched |= sound & chunk.watched(group, all[group].from, all[group].to, all[group].duration);
  report.withArc = (job.wanted & sound) | report.watched | report.aside;
  forEachBit(report.withArc, [&](int i) {
    const Arcs& arcs = all[i / kGroup];
    const int lane = i % kGroup;
    Arc& arc = job.arcs[i];
    take(arcs.from, lane, arc.from);
    take(arcs.to, lane, arc.to);
    arc.duration = laneOf(arcs.duration, lane);
#pragma GCC unroll 6
    for (int term = 0; term < 6; ++term) take(arcs.path.terms[term], lane, arc.path.terms[term]);
    take(arcs.mean, lane, arc.mean);
    arc.spread = laneOf(arcs.spread, lane);
    arc.reach = laneOf(arcs.whole, lane);
  });
}

// The velocity, with whatever else a law follows.
template <class Rest>
struct Phase {
  Lanes3 velocity;
  Rest rest;
};

template <class Rest>
CAROM_INLINE Phase<Rest> operator+(const Phase<Rest>& a, const Phase<Rest>& b) {
  return {a.velocity + b.velocity, a.rest + b.rest};
}
template <class Rest>
CAROM_INLINE Phase<Rest> operator*(const Lanes& s, const Phase<Rest>& a) {
  return {s * a.velocity, s * a.rest};
}
template <class Rest>
CAROM_INLINE const Lanes3& velocityOf(const Phase<Rest>& phase) {
  return phase.velocity;
}
CAROM_INLINE const Lanes3& velocityOf(const Lanes3& velocity) { return velocity; }

template <class Y>
struct Stages {
  Y start;
  Y rates[kStages];
  Y meanRate;  // over the step
  Y error;     // of that

  template <int kCount, bool kSecond>
  CAROM_INLINE Y mix(const double* weights) const {
    Y sum = Lanes(weights[0]) * rates[0];
#pragma GCC unroll 7
    for (int i = kSecond ? 1 : 2; i < kCount; ++i) sum = sum + Lanes(weights[i]) * rates[i];
    return sum;
  }
};

// The course of the rest of a phase over the step of 1 / `inverse` s, as in Arc::turns.
template <class C>
CAROM_INLINE void followRest(const Tableau& tableau, const Stages<Phase<C>>& stages, const Lanes& inverse,
                             C* terms) {
  const C& first = stages.rates[0].rest;
  const C& mean = stages.meanRate.rest;
  const C quartic = stages.template mix<kStages, false>(tableau.quartic).rest;
  const C excess = (first - mean) + (stages.rates[kStages - 1].rest - mean) - quartic;
  terms[0] = first;
  terms[1] = inverse * ((mean - first) - excess);
  terms[2] = (inverse * inverse) * (excess - quartic);
  terms[3] = (inverse * inverse * inverse) * quartic;
}

// Takes the stages from this one on. `law(group, phase)` gives the rates; the first is known.
template <int kStage = 1, class Y, class Law>
CAROM_INLINE void takeStages(int groups, const Tableau& tableau, const Arcs* arcs, Stages<Y>* stages,
                             const Law& law) {
  constexpr bool kIsLast = kStage == kStages - 1;
  for (int group = 0; group < groups; ++group) {
    Stages<Y>& own = stages[group];
    const Y slope = own.template mix<kStage, !kIsLast>(tableau.stages[kStage]);
    if (kIsLast) own.meanRate = slope;
    own.rates[kStage] = law(group, own.start + arcs[group].whole * slope);
  }
  if constexpr (!kIsLast) takeStages<kStage + 1>(groups, tableau, arcs, stages, law);
}

// Builds the path of `whole` seconds, and bounds its acceleration by its own coefficients.
template <class Y>
CAROM_INLINE void buildPath(const Tableau& tableau, Stages<Y>& stages, Arcs& arcs) {
  stages.error = stages.template mix<kStages, false>(tableau.error);
  const Lanes3& first = velocityOf(stages.rates[0]);
  const Lanes3 half = 0.5 * first;
  const Lanes3 d = velocityOf(stages.template mix<5, false>(tableau.position)) - half;
  const Lanes3 e = velocityOf(stages.meanRate) - first;
  const Lanes3 f = 0.5 * velocityOf(stages.rates[kStages - 1]) - half;
  // These are the terms in t³, t⁴ and t⁵ times the powers of h that make them accelerations.
  const Lanes3 third = 10.0 * d - 4.0 * e + f;
  const Lanes3 fifth = 6.0 * d - 3.0 * e + f;
  const Lanes3 fourth = d - third - fifth;
  const Lanes inverse = inverseOf(arcs.whole);
  const Lanes squared = inverse * inverse;
  Lanes3* terms = arcs.path.terms;
  terms[0] = arcs.from.position;
  terms[1] = velocityOf(stages.start);
  terms[2] = half;
  terms[3] = inverse * third;
  terms[4] = squared * fourth;
  terms[5] = (squared * inverse) * fifth;
  // The acceleration is a cubic, which stays within the hull of its four Bézier points.
  const Lanes3 second = 2.0 * third - f;
  arcs.mean = first + f;
  arcs.spread =
      greater(greater(sumOfParts(f), sumOfParts(second)), sumOfParts(second + 2.0 * third + 4.0 * fourth));
}

// Judges an arc by its error (m/s), and sets the length of the next (Hairer, Nørsett and Wanner 1993, II.4).
CAROM_INLINE void judge(const Lanes& error, double tolerance, Arcs& arcs) {
  const Lanes share = error * (1 / tolerance);
  arcs.sound = share <= 2.0;
  arcs.stride = arcs.whole * lesser(greater(0.85 / squareRoot(squareRoot(share)), Lanes(0.2)), Lanes(3.0));
}

}  // namespace
}  // namespace carom::ball
