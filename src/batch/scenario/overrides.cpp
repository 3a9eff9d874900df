#include "batch/scenario/overrides.hpp"

#include <algorithm>
#include <utility>

#include "base/text/json.hpp"
#include "base/text/strings.hpp"
#include "batch/scenario/values.hpp"

namespace carom {

void Overrides::set(std::string_view path, Value replacement) {
  const std::vector<std::string_view> keys = splitText(path, '.');
  if (keys.size() > kMaxJsonDepth || std::ranges::count(keys, "") > 0) {
    refuse(replacement, "", excerpt(path) + " is not a path; expected keys joined by dots, like shot.speed");
  }
  const auto shared = std::make_shared<const Value>(std::move(replacement));
  Overrides* node = this;
  for (const std::string_view next : keys) {
    auto* found = const_cast<Overrides*>(node->find(next));
    node = found ? found : &node->children.emplace_back(Overrides{std::string(next)});
    node->cause = shared;
  }
  node->value = shared;
  node->children.clear();
}

const Overrides* Overrides::find(std::string_view child) const {
  const auto found = std::ranges::find(children, child, &Overrides::key);
  return found == children.end() ? nullptr : &*found;
}

Input::Input(const Value* written, const Overrides* overrides)
    : value_(overrides && overrides->value ? overrides->value.get() : written), overrides_(overrides) {
  if (value_ && value_->type == Value::Type::Null) value_ = nullptr;
}

const std::vector<Overrides>& Input::patches() const {
  static const std::vector<Overrides> none;
  return overrides_ ? overrides_->children : none;
}

bool Input::given() const {
  return value_ || std::ranges::any_of(patches(),
                                       [](const Overrides& patch) { return Input(nullptr, &patch).given(); });
}

const Value* Input::origin() const { return value_ || !overrides_ ? value_ : overrides_->cause.get(); }

Input Input::child(std::string_view key) const {
  const Value* written = value_ ? value_->find(key) : nullptr;
  if (value_ && value_->type == Value::Type::List) {
    const std::optional<std::size_t> index = parseIndex(key);
    if (index && *index < value_->items.size()) written = &value_->items[*index];
  }
  return {written, overrides_ ? overrides_->find(key) : nullptr};
}

Input Input::at(std::string_view path) const {
  Input input = *this;
  for (const std::string_view key : splitText(path, '.')) input = input.child(key);
  return input;
}

Input Input::with(const Value* value) const {
  Input input = *this;
  input.value_ = value;
  return input;
}

}  // namespace carom
