#pragma once
// The code that is compiled for each vector unit: a step of free flight for many balls, and their aims.

#include <cstdint>

#include "ball/flight.hpp"
#include "ball/lanes/setting_rows.hpp"

namespace carom::ball {

inline constexpr int kLaneCount = 64;

// Plain arrays, so that the kernel calls no inline function that baseline code shares.
struct alignas(64) LaneVectors {
  double x[kLaneCount];
  double y[kLaneCount];
  double z[kLaneCount];
};

struct alignas(64) LaneStates {
  LaneVectors position;  // m
  LaneVectors velocity;  // m/s
  LaneVectors spin;      // rad/s; only where it decays
  double t[kLaneCount];  // s
};

struct alignas(64) LaneConstants {
  LaneVectors turn;            // 1/s, as in Magnus
  double rate[kLaneCount];     // 1/s, likewise
  double endTime[kLaneCount];  // s
};

struct LaneJob {
  AirForm air;
  const SolidForm* solids;
  int solidCount;
  bool measures;               // as in Watch
  const SettingRow* settings;  // all the rows of the first kRowLanes lanes, then those of the next
  int rowCount;                // 0 if all lanes have one setting, so that only those first rows are read
  LaneConstants* constants;
  const LaneStates* from;
  LaneStates* to;
  double* step;          // s: the length of each lane's step; 0 at a touch
  std::uint64_t active;  // a bit for each lane
};

inline constexpr int kMostLaneAimSteps = 20'000;  // for all the flights of a group

struct AimJob {
  AirForm air;
  bool freesElevation;
  AimRow* rows;
  int count;  // of lanes, from the first
};

// Takes one step in every active lane, and returns those that need scalar code: at a touch, at their end
// time, or after a watched step.
using StepKernel = std::uint64_t(const LaneJob& job);
StepKernel stepLanesBaseline, stepLanesSse4, stepLanesAvx2, stepLanesAvx512;

// Replaces the first rows by their answers, and returns the lanes in which Newton's method converged.
using AimKernel = std::uint64_t(const AimJob& job);
AimKernel aimLanesBaseline, aimLanesSse4, aimLanesAvx2, aimLanesAvx512;

}  // namespace carom::ball
