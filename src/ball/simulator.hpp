#pragma once

#include "ball/contact.hpp"

namespace carom::ball {

// Plays shots in an arena, from event to event. It holds scratch space, so each thread has its own.
class Simulator {
 public:
  explicit Simulator(const Arena& arena) : arena_(arena), contact_(arena) {}

  // Starts a shot whose state, end time and referee are set, and plays it to its end. Throws BadValue if
  // that takes too many steps.
  void play(Shot& shot);

  void begin(Shot& shot);   // only as far as its first free flight
  void finish(Shot& shot);  // from free flight on

  // Lets time pass for a ball at rest, which a mover may wake. The shot has an ending only if that ends it.
  void wait(Shot& shot, double seconds);

  const Arena& arena() const { return arena_; }
  Contact& contact() { return contact_; }

 private:
  void stepRungeKutta(Shot& shot);
  void stepStraight(Shot& shot);

  const Arena& arena_;
  Contact contact_;
};

// One step of flight through empty space, of at most `longest` seconds.
StepInterpolant flyFreely(const Physics& physics, const State& from, double longest);

}  // namespace carom::ball
