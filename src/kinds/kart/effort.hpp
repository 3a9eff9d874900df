#pragma once

#include <cstdint>
#include <exception>

namespace carom::kart {

// A budget of work, counted and not timed so that every machine gives up at the same point. It is the last
// resort of loops whose length depends on the scene. One unit is about one test of a bounding sphere.
class Effort {
 public:
  struct Spent : std::exception {};

  static constexpr std::int64_t kStep = 20;  // placing the kart once, and measuring from there

  explicit Effort(std::int64_t units) : left_(units) {}

  void spend(std::int64_t units) {
    left_ -= units;
    if (left_ < 0) throw Spent();
  }

  void grant(std::int64_t units) { left_ += units; }
  std::int64_t left() const { return left_; }

 private:
  std::int64_t left_;
};

}  // namespace carom::kart
