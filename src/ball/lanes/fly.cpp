// The kernel that moves balls in flight.

#define CAROM_VECTORS 1

#include <type_traits>

#include "ball/impulse.hpp"
#include "ball/lanes/search.hpp"

namespace carom::ball {
namespace {

// Works out the bounce of each ball that touches just one solid, and hard enough.
void findRebounds(const Chunk& chunk, const Search& search, const Arcs* arcs, Report& report) {
  struct Impact {
    Lanes count, solid;
    Lanes3 normal, velocity, spin;
  } impacts[kGroups];
  for (int group = 0; group < chunk.groups(); ++group) {
    impacts[group].count = impacts[group].solid = 0.0;
    impacts[group].normal = zeros();
  }
  std::uint64_t groups = 0;
  search.forEachTouched([&](int group, int solid, const auto& form, const Flags& touched) CAROM_INLINED {
    Impact& impact = impacts[group];
    impact.normal = chooseEach(touched, awayFrom(form, arcs[group].to.position), impact.normal);
    impact.count = choose(touched, impact.count + 1.0, impact.count);
    impact.solid = choose(touched, Lanes(solid), impact.solid);
    groups |= std::uint64_t{1} << group;
  });
  forEachBit(groups, [&](int group) {
    impacts[group].normal = inverseOf(sizeOf(impacts[group].normal)) * impacts[group].normal;
  });
  forEachBit(groups, [&](int group) {
    const PhysicsOf<Lanes3>& physics = chunk.physics(group);
    Impact& impact = impacts[group];
    const Surface* surfaces[kGroup];
    for (int lane = 0; lane < kGroup; ++lane)
      surfaces[lane] =
          chunk.balls(group)[lane]->scene->solids[static_cast<int>(laneOf(impact.solid, lane))].surface;
    const Lanes restitution = CAROM_NUMBERS(surfaces, restitution);
    impact.velocity = arcs[group].to.velocity;
    impact.spin = arcs[group].to.spin;
    const Dent<Lanes3> dent = dentOf(CAROM_NUMBERS(surfaces, softness), impact.normal, impact.velocity);
    const Lanes parting = dent.rise - restitution * dot(impact.velocity, impact.normal);
    report.bounces |= chunk.bits(impact.count == 1.0 && physics.restSpeed <= parting, group);
    bounce(physics, restitution, CAROM_NUMBERS(surfaces, friction), impact.normal, dent.normal,
           impact.velocity, impact.spin);
  });
  forEachBit(report.bounces, [&](int i) CAROM_INLINED {
    const Impact& impact = impacts[i / kGroup];
    Rebound& rebound = chunk.job.rebounds[i];
    rebound.solid = static_cast<int>(laneOf(impact.solid, i % kGroup));
    take(impact.normal, i % kGroup, rebound.normal);
    take(impact.velocity, i % kGroup, rebound.velocity);
    take(impact.spin, i % kGroup, rebound.spin);
  });
}

// A guess at the length that the error will allow, from the time in which the velocity turns and the air's
// part in that.
CAROM_INLINE Lanes firstStride(const AirOf<Lanes3>& air, const Lanes3& velocity, Lanes3 pull,
                               double tolerance) {
  const double boldness = tolerance > kArcError ? 2e3 : 8e3;
  const Lanes turning = sumOfParts(velocity - air.wind) * inverseOf(sumOfParts(pull)) + 0.015;
  pull.z = pull.z + air.gravity;
  const Lanes byAir = sumOfParts(pull) + 0.1 * air.drag * air.gravity * air.gravity;
  return turning * squareRoot(squareRoot((boldness * tolerance) * inverseOf(byAir * turning)));
}

// Drag has a kink where the air speed passes near zero, as at the top of a lob, which the estimate of the
// error misses. This is a fit to what it misses, in m/s².
CAROM_INLINE Lanes kinkError(const AirOf<Lanes3>& air, const Arcs& arcs, const Lanes3& meanRate) {
  const Lanes3 change = arcs.whole * meanRate;
  const Lanes3 middle = arcs.from.velocity + 0.5 * change - air.wind;
  const Lanes squared = dot(change, change);
  const Lanes nearness = squared / (dot(middle, middle) + 0.05 * squared + 1e-100);
  return 6e-5 * air.drag * squared * nearness * greater(nearness - 1.1, Lanes(0.0));
}

// The step of a method that has no estimate of its error, shortened so that the air changes little in it.
Lanes fixedStride(const PhysicsOf<Lanes3>& physics, const Motion& from, double mostChange) {
  Lanes3 later = from.velocity;
  later.z = later.z - physics.air.gravity * physics.flightStep;
  const Lanes rate =
      greater(airRate(physics.air, from.velocity, pullOn(physics.air, from.velocity, from.spin)),
              airRate(physics.air, later, pullOn(physics.air, later, from.spin)));
  return lesser(physics.flightStep, mostChange * inverseOf(rate));
}

// In air that is not constant, the phase also has the share of the spin that is left.
template <bool kConstant>
class Flight {
 public:
  explicit Flight(const Job& job) : chunk_(job) {}

  Report run() {
    const Integrator method = chunk_.form.integrator;
    const bool straight = method == Integrator::Euler || method == Integrator::SemiImplicit;
    loadArcs(chunk_, arcs_);
    for (int group = 0; group < chunk_.groups(); ++group) {
      magnus_[group] = magnusOf(chunk_.physics(group).air, arcs_[group].from.spin);
      if constexpr (kConstant) {
        stages_[group].start = arcs_[group].from.velocity;
      } else {
        stages_[group].start = {arcs_[group].from.velocity, 1.0};
      }
      stages_[group].rates[0] = ratesAt(group, stages_[group].start);
    }
    straight ? buildLines(method == Integrator::Euler) : buildCurves(method == Integrator::Adaptive);

    Search search(chunk_, arcs_);
    Report report{};
    report.aside = search.run(false, straight ? 2 * kMostProbes : kMostProbes);
    for (int group = 0; group < chunk_.groups(); ++group) {
      Arcs& arcs = arcs_[group];
      const Lanes& t = arcs.duration;
      if (straight) arcs.to.velocity = arcs.from.velocity + t * velocityOf(stages_[group].rates[0]);
      arcs.to.spin = kConstant ? arcs.from.spin : (1.0 + turnAt(fade_[group], t)) * arcs.from.spin;
    }
    storeArcs(chunk_, arcs_, report);
    forEachBit(report.withArc, [&](int i) {
      Arc& arc = chunk_.job.arcs[i];
      arc.form = straight ? Arc::Form::Straight : Arc::Form::Smooth;
      take(zeros(), 0, arc.roll);
      for (int term = 0; term < 4; ++term)
        take(kConstant ? zeros() : fade_[i / kGroup][term] * arcs_[i / kGroup].from.spin, i % kGroup,
             arc.turns[term]);
    });
    // Euler's method has a rule of its own for which touches are bounces.
    if (report.stopped != 0 && method != Integrator::Euler) findRebounds(chunk_, search, arcs_, report);
    return report;
  }

 private:
  using Y = std::conditional_t<kConstant, Lanes3, Phase<Lanes>>;

  CAROM_INLINE Y ratesAt(int group, const Y& phase) const {
    if constexpr (kConstant) {
      return constantPull(chunk_.physics(group).air, phase, magnus_[group]).acceleration;
    } else {
      return varyingRatesAt(group, phase);
    }
  }

  [[gnu::noinline]] Phase<Lanes> varyingRatesAt(int group, const Phase<Lanes>& phase) const {
    const AirOf<Lanes3>& air = chunk_.physics(group).air;
    const Pull<Lanes3> pull =
        varyingPull(air, phase.velocity, {magnus_[group].turn, phase.rest * magnus_[group].rate});
    return {pull.acceleration, -air.decay * pull.airSpeed * phase.rest};
  }

  void buildCurves(bool adaptive) {
    const Tableau& tableau = adaptive ? kDormandPrince : kClassical;
    for (int group = 0; group < chunk_.groups(); ++group) {
      const PhysicsOf<Lanes3>& physics = chunk_.physics(group);
      Arcs& arcs = arcs_[group];
      if (const Flags first = arcs.stride <= 0.0; adaptive && anyOf(first)) {
        const Lanes guess = firstStride(physics.air, arcs.from.velocity, velocityOf(stages_[group].rates[0]),
                                        chunk_.form.tolerance);
        arcs.stride = choose(first, guess, arcs.stride);
      }
      // At a table's corners the error is so erratic that the path would not vary smoothly with the release.
      // Rounded to three bits (Veltkamp 1968), the strides stay the same for nearby releases.
      if (const Lanes large = (0x1p50 + 1) * lesser(arcs.stride, Lanes(kLongestArc));
          adaptive && chunk_.form.air.tabled)
        arcs.stride = large - (large - lesser(arcs.stride, Lanes(kLongestArc)));
      arcs.whole = adaptive ? lesser(arcs.stride, physics.flightStep)
                            : fixedStride(physics, arcs.from, kAirChangePerStep);
    }
    takeStages(chunk_.groups(), tableau, arcs_, stages_,
               [this](int group, const Y& phase) CAROM_INLINED { return ratesAt(group, phase); });
    Lanes errors[kGroups];
    for (int group = 0; group < chunk_.groups(); ++group) {
      Stages<Y>& stages = stages_[group];
      Arcs& arcs = arcs_[group];
      buildPath(tableau, stages, arcs);
      Lanes error = sumOfParts(velocityOf(stages.error));
      if constexpr (!kConstant) {
        error = error + magnitude(stages.error.rest) * magnus_[group].rate * chunk_.physics(group).radius;
        followRest(tableau, stages, inverseOf(arcs.whole), fade_[group]);
      }
      if (adaptive) error = error + kinkError(chunk_.physics(group).air, arcs, velocityOf(stages.meanRate));
      errors[group] = arcs.whole * error;
    }
    for (int group = 0; group < chunk_.groups(); ++group)
      judge(errors[group], chunk_.form.tolerance, arcs_[group]);
  }

  // Euler's method moves and then accelerates, and the semi-implicit one the other way round. Both blow up
  // where the air changes the velocity by more than itself in one step.
  void buildLines(bool euler) {
    for (int group = 0; group < chunk_.groups(); ++group) {
      Arcs& arcs = arcs_[group];
      arcs.stride = arcs.whole = fixedStride(chunk_.physics(group), arcs.from, 0.5);
      arcs.sound = everyLane<Lanes>();
      for (Lanes3& term : arcs.path.terms) term = zeros();
      arcs.path.terms[0] = arcs.from.position;
      arcs.path.terms[1] =
          euler ? arcs.from.velocity : arcs.from.velocity + arcs.whole * velocityOf(stages_[group].rates[0]);
      arcs.mean = zeros();
      arcs.spread = fade_[group][1] = fade_[group][2] = fade_[group][3] = 0.0;
      if constexpr (!kConstant) fade_[group][0] = stages_[group].rates[0].rest;
    }
  }

  Chunk chunk_;
  Arcs arcs_[kGroups];
  Stages<Y> stages_[kGroups];
  Magnus<Lanes3> magnus_[kGroups];
  Lanes fade_[kGroups][4];  // the spin's share, as in Arc::turns
};

}  // namespace

Report CAROM_ENTRY(fly)(const Job& job) {
  return job.balls[0]->physics->air.constant ? Flight<true>(job).run() : Flight<false>(job).run();
}

}  // namespace carom::ball
