#pragma once
// JSON put together from text. A mesh's millions of numbers would take too much memory as Values.

#include <string>
#include <string_view>

#include "math/vec.hpp"

namespace carom {

std::string jsonText(std::string_view text);
std::string jsonVector(const Vec3& vector);

// A list of JSON texts, on one line or with one line for each.
class JsonList {
 public:
  explicit JsonList(bool manyLines = false) : manyLines_(manyLines) {}

  // Gives the item's index.
  std::size_t add(std::string_view item);

  std::size_t size() const { return size_; }
  std::string text() const { return "[" + items_ + (manyLines_ && size_ > 0 ? "\n  ]" : "]"); }

 private:
  bool manyLines_;
  std::string items_;
  std::size_t size_ = 0;
};

}  // namespace carom
