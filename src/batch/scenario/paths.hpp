#pragma once
// The paths that declarations make, each with its type and the place of its number.

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/fields.hpp"

namespace carom {

// A walk over declarations that knows the path at which it stands.
class Walk : public Fields {
 public:
  std::string prefix() const override { return path_.empty() ? "" : path_ + "."; }

 protected:
  // Adds one key to the path while it lives.
  class Step {
   public:
    Step(Walk& walk, std::string_view key) : path_(walk.path_), size_(path_.size()) {
      if (size_ > 0) path_ += '.';
      path_ += key;
    }
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step() { path_.erase(size_); }

   private:
    std::string& path_;
    std::size_t size_;
  };

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

enum class PathType { Real, Whole, Flag, Text, Compound };

struct PathInfo {
  PathType type = PathType::Compound;
  Quantity quantity;

  bool isNumber() const { return type == PathType::Real || type == PathType::Whole; }
};

// The pointers are null where the value is of another type, or unset.
struct Slot {
  PathInfo info;
  double* real = nullptr;
  int* whole = nullptr;
  AimedNumber* aimed = nullptr;
  bool switchedOff = false;           // it lies in an optional group that is not present
  std::string_view mayIdleBecause{};  // set if it is, or follows, a key that does not apply
  Traits traits{};
};

enum class Reach {
  Applying,  // the keys that no others take the place of
  Offered,   // and those too
  Possible,  // and the groups that are switched off. Only for a model that will not be run
};

// Called for each path, outer ones first. Returns whether to go inside it.
using PathVisitor = std::function<bool(const std::string& path, const Slot& slot)>;

void walkPaths(const Declare& declare, Reach reach, const PathVisitor& visitor);

// The slot of one path, if the walk comes to it.
std::optional<Slot> findSlot(const Declare& declare, Reach reach, const std::string& path);

// In a path, `*` stands for any index.
inline bool hasWildcard(std::string_view path) { return path.find('*') != std::string_view::npos; }

// The indices that the pattern's `*`s stand for, if the path fits it.
std::optional<std::vector<std::string_view>> matchIndices(std::string_view pattern, std::string_view path);

// Those of the paths that fit, in the order of their declarations.
using PathSlots = std::vector<std::pair<std::string, Slot>>;
PathSlots slotsFitting(const Declare& declare, Reach reach, std::string_view pattern);

// Those that a value given to the pattern goes to. As with noise, a number that is unset is passed over.
PathSlots slotsSetBy(const Declare& declare, std::string_view pattern);

// The outermost paths that have one of these roles, in the order of their declarations.
std::vector<std::string> keysAs(const Declare& declare, std::initializer_list<KeyRole> roles);

// The slots of many paths, each with `traits.idleBecause` if it cannot act. One that does not apply has no
// pointers. With `onlyTheseVary`, every other number is taken to be the same in all runs.
std::map<std::string, Slot> findSlots(const Declare& declare, const std::set<std::string>& paths,
                                      bool onlyTheseVary);

}  // namespace carom
