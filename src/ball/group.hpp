#pragma once
// Several balls in one scene. Each plans its next arc as it would alone, and a queue takes the ends of those
// arcs and the touches between them in the order of their times.

#include <tuple>
#include <vector>

#include "ball/simulator.hpp"
#include "ball/trace.hpp"
#include "geometry/moving_tree.hpp"

namespace carom::ball {

class Group {
 public:
  struct Member {
    Shot* shot;   // with its first state, whose time is when it enters
    int surface;  // the scene's that has its name
  };

  // Thrown for a ball that enters inside another, or inside a surface.
  struct Overlap {
    std::size_t member;
    int surface;
    double depth;  // m
  };

  // Plays until a referee calls the run, or every ball rests or has left, and leaves each shot as it then is.
  // The shots share one arena. Returns how the run ended: Height if every ball has left. `recorder` may be
  // null. Throws BadValue and Overlap.
  Ending play(std::span<const Member> members, Recorder* recorder, double fps);

  double now() const { return now_; }  // s

 private:
  struct Player : Member {
    enum class Phase { Waiting, Moving, Still, Gone };

    std::size_t member = 0;
    Simulator simulator;
    std::optional<Trace> trace;  // of its events
    Phase phase = Phase::Waiting;
    const Arc* arc = nullptr;   // while it moves
    double due = 0;             // s, when that arc is over
    double searched = 0;        // s, up to when its touches with the others are known
    double stretch = 0;         // ball radii, how far it searches at a time
    std::uint32_t version = 0;  // of what is known; the queue's older entries are void

    // In an impact:
    State state;
    bool joined = false;
    bool explored = false;
    bool struck = false;
    int loads = 0;

    int chatter = 0;  // forced touches in a row, with the times (s) of the first and the last
    double chatterFrom = 0;
    double chatterTo = 0;

    Quat orientation;  // at this time (s)
    double turned = 0;

    // The path decides whether two balls close, as it does in the search for their touch. What is shown, or
    // played on from, is evened.
    State at(double t) const;
    State evenedAt(double t) const;
    PathBound<Vec3> boundAt(double t) const;
  };

  struct Entry {
    double t;            // s
    std::uint32_t a, b;  // the same for a ball's own
    std::uint32_t versionA, versionB;

    bool isAfter(const Entry& other) const {
      return t != other.t ? t > other.t
                          : std::tuple(a == b, a, b) > std::tuple(other.a == other.b, other.a, other.b);
    }
  };

  struct Link {
    Player* a;
    Player* b;
    Vec3 normal;          // from b toward a
    bool forced = false;  // their accelerations press them together
    bool told = false;
    double closing = 0;  // m/s
    double impulse = 0;  // m/s, as a change in that

    double closingNow() const { return -dot(a->state.velocity - b->state.velocity, normal); }
  };

  // group.cpp: the queue.
  void seat(std::span<const Member> members, double fps);
  void take(const Entry& entry);
  void enter(Player& player);
  void plan(Player& player);
  void lookAhead(Player& player);
  void searchPair(const Player& a, const Player& b);
  void push(double t, const Player& a, const Player& b);
  void interrupt(Player& player);
  std::uint32_t indexOf(const Player& player) const {
    return static_cast<std::uint32_t>(&player - players_.data());
  }

  // group_impact.cpp
  void collide(Player& a, Player& b);
  void explore(Player& player);
  bool findClosing();
  void solveWave();
  void noteChatter(Player& player);

  // group_film.cpp
  void film(double until);
  void frame(double t);
  static void turn(Player& player, double t);
  void finishRecords();

  const Arena* arena_ = nullptr;
  Recorder* recorder_ = nullptr;
  std::vector<Player> players_;  // in an order that does not depend on the list's
  std::vector<Player*> listed_;  // in that of the list
  std::vector<Entry> queue_;     // a heap
  MovingTree tree_;
  std::vector<Player*> joined_;
  std::vector<Link> links_;
  std::vector<Link*> closing_;
  std::vector<Vec3> rubs_;
  std::vector<std::size_t> found_;
  std::optional<FrameClock> clock_;
  EventLog log_;
  double now_ = 0;  // s
  std::int64_t work_ = 0;
  Ending ending_ = Ending::None;
};

}  // namespace carom::ball
