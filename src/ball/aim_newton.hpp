#pragma once
// Newton's method on the release and the time of flight, for one aim or for one in each lane.
//
// A Flight has `freesElevation`, `arrival` and `fly(x, wanted, miss)`. That sets the miss and the arrival of
// each x that is wanted and can be flown, and returns which those are.

#include "ball/aim_equations.hpp"

namespace carom::ball {

// Gaussian elimination, which leaves the answer in `right`. Returns whether the columns are independent.
template <class T>
FlagsOf<T> solveLinear(JacobianOf<T> columns, FourOf<T>& right) {
  FlagsOf<T> independent = everyLane<T>();
  for (int i = 0; i < 4; ++i) {
    T pivot(i);
    T largest = magnitude(columns[i][i]);
    for (int row = i + 1; row < 4; ++row) {
      pivot = choose(largest < magnitude(columns[i][row]), T(row), pivot);
      largest = greater(magnitude(columns[i][row]), largest);
    }
    independent = independent && T(1e-14) < largest;
    for (int row = i + 1; row < 4; ++row) {
      const FlagsOf<T> isPivot = pivot == T(row);
      if (!anyOf(isPivot)) continue;
      for (int j = 0; j < 5; ++j) {
        FourOf<T>& column = j < 4 ? columns[j] : right;
        const T upper = column[i];
        column[i] = choose(isPivot, column[row], upper);
        column[row] = choose(isPivot, upper, column[row]);
      }
    }
    for (int row = 0; row < 4; ++row) {
      if (row == i) continue;
      const T factor = columns[i][row] / columns[i][i];
      for (int j = 0; j < 4; ++j) columns[j][row] = columns[j][row] - factor * columns[j][i];
      right[row] = right[row] - factor * right[i];
    }
  }
  for (int i = 0; i < 4; ++i) right[i] = right[i] / columns[i][i];
  return independent;
}

// By how much an unknown is moved to find the slope along it.
template <class T>
T nudgeOf(const FourOf<T>& x, int unknown) {
  if (unknown == kAzimuth || unknown == kElevation) return -withSignOf(T(1e-5), x[unknown]);
  const T share = T(-1e-6) * x[unknown];
  return unknown == kSpeed ? choose(x[kSpeed] < T(1e-3), T(1e-7), share) : share;
}

// Sets the slopes that are wanted, and returns those that could be found. The last flight must be that of x.
template <class T, class Flight>
FlagsOf<T> findSlopes(Flight& flight, const FourOf<T>& x, const FourOf<T>& miss, FlagsOf<T> wanted,
                      JacobianOf<T>& slopes) {
  // While the elevation is fixed, the last two columns need no flight.
  const T zero(0.0);
  take(wanted, {flight.arrival.x, flight.arrival.y, flight.arrival.z, zero}, slopes[kTime]);
  take(wanted, {zero, zero, zero, T(1.0)}, slopes[kElevation]);
  for (int unknown = 0; unknown <= (flight.freesElevation ? kElevation : kAzimuth); ++unknown) {
    const T nudge = nudgeOf(x, unknown);
    FourOf<T> nudged = x;
    nudged[unknown] = x[unknown] + nudge;
    FourOf<T> slope = miss;
    wanted = flight.fly(nudged, wanted, slope);
    for (int i = 0; i < 4; ++i) slope[i] = (slope[i] - miss[i]) / nudge;
    take(wanted, slope, slopes[unknown]);
  }
  return wanted;
}

// What must come off x to cancel its miss. On a straight path any speed arrives, so the slopes settle nothing
// and only the time is unknown.
template <class T, class V>
FourOf<T> newtonChange(const JacobianOf<T>& slopes, const FourOf<T>& miss, const V& arrival) {
  FourOf<T> change = miss;
  const FlagsOf<T> straight = !solveLinear(slopes, change);
  const T zero(0.0);
  if (anyOf(straight))
    take(straight, {zero, zero, dot(V(miss[0], miss[1], miss[2]), arrival) / dot(arrival, arrival), zero},
         change);
  return change;
}

// Moves each x that is `open` until its miss is within the tolerance (m), and returns those that get there.
template <class T, class Flight>
FlagsOf<T> aimByNewton(Flight& flight, const T& tolerance, FlagsOf<T> open, FourOf<T>& x) {
  constexpr int kMostIterations = 25;
  constexpr double kLeastShare = 1.0 / 16;
  FourOf<T> miss = x;
  JacobianOf<T> slopes{x, x, x, x};
  FlagsOf<T> converged = !everyLane<T>();
  FlagsOf<T> slopesServe = converged;
  open = flight.fly(x, open, miss);
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    const T size = sizeOf(miss);
    converged = converged || (open && size <= tolerance);
    open = open && !converged;
    if (!anyOf(open)) break;
    if (anyOf(open && !slopesServe)) {
      const FlagsOf<T> found = findSlopes(flight, x, miss, open && !slopesServe, slopes);
      open = open && (slopesServe || found);
    }
    const FourOf<T> change = newtonChange(slopes, miss, flight.arrival);
    // x moves by the largest half, quarter, ... of the change that lessens the miss.
    FlagsOf<T> unmoved = open;
    for (double share = 1; share >= kLeastShare && anyOf(unmoved); share /= 2) {
      FourOf<T> trial = x;
      for (int i = 0; i < 4; ++i) trial[i] = x[i] - change[i] * T(share);
      FourOf<T> trialMiss = miss;
      const FlagsOf<T> flown = flight.fly(trial, unmoved, trialMiss);
      const FlagsOf<T> better = flown && sizeOf(trialMiss) < size;
      take(better, trial, x);
      take(better, trialMiss, miss);
      unmoved = unmoved && !better;
    }
    open = open && !unmoved;
    slopesServe = sizeOf(miss) <= T(0.01) * size;  // they gained two digits
  }
  return converged;
}

}  // namespace carom::ball
