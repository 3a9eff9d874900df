#pragma once
// Values given by path, laid over a scenario without copying it. A path may lead into a default, such as
// one part of a vector that the scenario never mentions.

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/value.hpp"

namespace carom {

struct Overrides {
  std::string key;
  std::shared_ptr<const Value> value;  // replaces all that was here; may be a JSON null
  std::shared_ptr<const Value> cause;  // the last value set here or further in, for messages
  std::vector<Overrides> children;     // apply on top of `value`

  // Later calls win. Throws InputError for a malformed path.
  void set(std::string_view path, Value replacement);

  const Overrides* find(std::string_view child) const;
};

// What the input holds at one path.
class Input {
 public:
  Input(const Value* written, const Overrides* overrides);

  const Value* value() const { return value_; }   // null if there is none, or it is a JSON null
  const std::vector<Overrides>& patches() const;  // the overrides that lead further in
  bool given() const;                             // whether anything here asks for more than the default
  const Value* origin() const;                    // some value that gives this a place; null if there is none

  Input child(std::string_view key) const;  // a member, or an item by its index
  Input at(std::string_view path) const;
  Input with(const Value* value) const;  // the same patches, over another value or none

 private:
  const Value* value_;
  const Overrides* overrides_;
};

}  // namespace carom
