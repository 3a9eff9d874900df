#include "batch/scenario/paths.hpp"

#include <algorithm>
#include <utility>

#include "base/text/strings.hpp"
#include "batch/scenario/values.hpp"

namespace carom {
namespace {

// A list of numbers may grow by path, so a few places past its end are paths too.
constexpr std::size_t kSpareNumbers = 16;

template <class T>
T* valueIn(std::optional<T>* optional) {
  return *optional ? &**optional : nullptr;
}

Traits inherited(const Traits& own, const Traits& outer) {
  const Traits& idle = outer.idleBecause.empty() ? own : outer;
  return {own.part == Part::Scene ? outer.part : own.part,
          own.stops || outer.stops,
          own.unseen || outer.unseen,
          idle.idleBecause,
          idle.misleads,
          own.role == KeyRole::Other ? outer.role : own.role};
}

class PathWalk final : public Walk {
 public:
  PathWalk(Reach reach, const PathVisitor& visitor, const std::set<const void*>* varied = nullptr)
      : reach_(reach), visitor_(visitor), varied_(varied) {}

  bool walksIdleKeys() const override { return reach_ != Reach::Applying; }
  bool isFixed(const void* number) const override { return varied_ && !varied_->contains(number); }

 protected:
  bool visit(const Field& field) override {
    const Step step(*this, field.key);
    quantity_ = field.quantity;
    const std::string_view outer = idleBecause_;
    const Traits outerTraits = std::exchange(traits_, inherited(field.traits, traits_));
    std::visit([this](const auto& target) { enter(target); }, field.target);
    idleBecause_ = outer;
    traits_ = outerTraits;
    return false;
  }

 private:
  bool report(PathType type, double* real = nullptr, int* whole = nullptr, AimedNumber* aimed = nullptr) {
    return visitor_(path(), {{type, quantity_}, real, whole, aimed, switchedOff_, idleBecause_, traits_});
  }

  template <class EnterItem>
  void enterItems(std::size_t count, EnterItem enterItem) {
    if (!report(PathType::Compound)) return;
    for (std::size_t i = 0; i < count; ++i) {
      const Step step(*this, std::to_string(i));
      const std::string_view outer = idleBecause_;
      enterItem(i);
      idleBecause_ = outer;
    }
  }

  void enter(double* target) { report(PathType::Real, target); }
  void enter(int* target) { report(PathType::Whole, nullptr, target); }
  void enter(AimedNumber* target) { report(PathType::Real, valueIn(&target->value), nullptr, target); }
  void enter(bool*) { report(PathType::Flag); }
  void enter(std::string*) { report(PathType::Text); }
  void enter(FileName*) { report(PathType::Text); }
  void enter(const Field::Word&) { report(PathType::Text); }
  void enter(const Field::Count&) { report(PathType::Whole); }
  void enter(const Field::Written&) { report(PathType::Compound); }

  template <glm::length_t N>
  void enter(glm::vec<N, double>* target) {
    enterItems(N, [&](std::size_t i) { enter(target ? &(*target)[static_cast<int>(i)] : nullptr); });
  }

  template <class T>
  void enter(std::optional<T>* target) {
    enter(valueIn(target));
  }

  void enter(const Field::Numbers& list) {
    std::vector<double>& values = *list.values;
    enterItems(std::min(list.maxCount, values.size() + kSpareNumbers),
               [&](std::size_t i) { enter(i < values.size() ? &values[i] : nullptr); });
  }

  void enter(const Field::Points& list) {
    enterItems(list.values->size(), [&](std::size_t i) {
      enterItems(list.parts(), [&](std::size_t part) { enter(&(*list.values)[i][static_cast<int>(part)]); });
    });
  }

  void enter(const Field::Curve& curve) {
    const Quantity y = quantity_;
    enterItems(curve.values->size(), [&](std::size_t i) {
      enterItems(2, [&](std::size_t part) {
        quantity_ = part == 0 ? curve.x : y;
        enter(&(*curve.values)[i][static_cast<int>(part)]);
      });
    });
  }

  void enter(const Field::Names& list) {
    enterItems(list.values->size(), [&](std::size_t) { report(PathType::Text); });
  }

  void enter(const Field::Group& group) {
    const bool off = group.present && !*group.present;
    if (!report(PathType::Compound) || (off && reach_ != Reach::Possible)) return;
    const bool outer = std::exchange(switchedOff_, switchedOff_ || off);
    group.declare(*this);
    switchedOff_ = outer;
  }

  void enter(const Field::List& list) {
    if (!report(PathType::Compound)) return;
    for (std::size_t i = 0; i < list.size(); ++i) {
      const Step step(*this, list.keyOf(i));
      if (report(PathType::Compound)) list.declareItem(*this, i);
    }
  }

  Reach reach_;
  const PathVisitor& visitor_;
  const std::set<const void*>* varied_;
  Quantity quantity_;
  Traits traits_;
  bool switchedOff_ = false;
};

}  // namespace

void walkPaths(const Declare& declare, Reach reach, const PathVisitor& visitor) {
  PathWalk walk(reach, visitor);
  declare(walk);
}

std::optional<Slot> findSlot(const Declare& declare, Reach reach, const std::string& path) {
  std::optional<Slot> found;
  walkPaths(declare, reach, [&](const std::string& other, const Slot& slot) {
    if (other == path) found = slot;
    return !found && isWithin(path, other);
  });
  return found;
}

std::optional<std::vector<std::string_view>> matchIndices(std::string_view pattern, std::string_view path) {
  const std::vector<std::string_view> wanted = splitText(pattern, '.');
  const std::vector<std::string_view> keys = splitText(path, '.');
  if (keys.size() != wanted.size()) return std::nullopt;
  std::vector<std::string_view> indices;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (wanted[i] == "*" ? !parseIndex(keys[i]) : wanted[i] != keys[i]) return std::nullopt;
    if (wanted[i] == "*") indices.push_back(keys[i]);
  }
  return indices;
}

PathSlots slotsFitting(const Declare& declare, Reach reach, std::string_view pattern) {
  PathSlots slots;
  walkPaths(declare, reach, [&](const std::string& path, const Slot& slot) {
    if (matchIndices(pattern, path)) slots.emplace_back(path, slot);
    return isWithin(path, pattern.substr(0, pattern.find('.')));
  });
  return slots;
}

PathSlots slotsSetBy(const Declare& declare, std::string_view pattern) {
  PathSlots slots;
  for (const auto& [path, slot] : slotsFitting(declare, Reach::Applying, pattern)) {
    if (!slot.info.isNumber() || slot.real || slot.whole || slot.aimed) slots.emplace_back(path, slot);
  }
  return slots;
}

std::vector<std::string> keysAs(const Declare& declare, std::initializer_list<KeyRole> roles) {
  std::vector<std::string> keys;
  walkPaths(declare, Reach::Offered, [&](const std::string& path, const Slot& slot) {
    const bool fits = std::ranges::count(roles, slot.traits.role) > 0;
    if (fits) keys.push_back(path);
    return !fits;
  });
  return keys;
}

std::map<std::string, Slot> findSlots(const Declare& declare, const std::set<std::string>& paths,
                                      bool onlyTheseVary) {
  std::map<std::string, Slot> slots;
  if (paths.empty()) return slots;
  const auto leadsOn = [&paths](const std::string& path) {
    const auto inner = paths.lower_bound(path + ".");
    return inner != paths.end() && isWithin(*inner, path);
  };
  std::set<const void*> varied;
  walkPaths(declare, Reach::Offered, [&](const std::string& path, const Slot& slot) {
    if (paths.contains(path)) {
      varied.insert({slot.real, slot.whole, slot.aimed});
      slots[path] = {.info = slot.info, .traits = {.idleBecause = slot.mayIdleBecause, .misleads = true}};
    }
    return leadsOn(path);
  });
  const PathVisitor takeApplying = [&](const std::string& path, const Slot& slot) {
    if (paths.contains(path)) slots[path] = slot;
    return leadsOn(path);
  };
  PathWalk walk(Reach::Applying, takeApplying, onlyTheseVary ? &varied : nullptr);
  declare(walk);
  return slots;
}

}  // namespace carom
