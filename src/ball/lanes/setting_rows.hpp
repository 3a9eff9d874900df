#pragma once
// Where each number of a lane's setting is kept. One list serves to write the scalar types and to read their
// counterparts in lanes, so the two cannot disagree.

#include "math/lanewise.hpp"

namespace carom::ball {

// One number, for as many lanes as the widest kernel takes at once.
inline constexpr int kRowLanes = 16;
struct alignas(64) SettingRow {
  double lanes[kRowLanes];
};

// The first row of each part. A vector takes three.
inline constexpr int kFlightRow = 0;
inline constexpr int kWatchRow = 12;
inline constexpr int kSolidsRow = 23;
inline constexpr int kRowsPerSolid = 15;

// What the solids in one place of the list have in common.
struct SolidForm {
  enum class Shape { Ring, Box, Capsule, Plane };
  Shape shape;
  bool aligned;

  bool operator==(const SolidForm&) const = default;
};

template <class AnyFlight, class Rows>
CAROM_INLINE void passFlight(AnyFlight& flight, Rows rows) {
  auto& air = flight.air;
  rows(air.gravity, air.drag, air.lift, flight.radius, flight.flightStep, air.wind, air.decay, air.damping,
       air.radius, air.reynolds);
}

template <class AnyWatch, class Rows>
CAROM_INLINE void passWatch(AnyWatch& watch, Rows rows) {
  rows(watch.center, watch.normal, watch.halfSpacing, watch.margin, watch.radius, watch.fallingBelow,
       watch.entryHeight);
}

template <class AnySolid, class Rows>
CAROM_INLINE void passSolid(AnySolid& solid, Rows rows) {
  if constexpr (requires { solid.tubeRadius; }) rows(solid.center, solid.radius, solid.tubeRadius);
  if constexpr (requires { solid.halfSize; }) rows(solid.center, solid.halfSize);
  if constexpr (requires { solid.from; }) rows(solid.from, solid.to, solid.radius);
  if constexpr (requires { solid.normal; }) rows(solid.point, solid.normal);
  if constexpr (requires { solid.axes; }) {
    if (!solid.axes.aligned) rows(solid.axes.x, solid.axes.y, solid.axes.z);
  }
}

}  // namespace carom::ball
