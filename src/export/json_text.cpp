#include "export/json_text.hpp"

#include <fmt/core.h>

#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace carom {

std::string jsonText(std::string_view text) {
  std::string out;
  appendJsonString(out, text);
  return out;
}

std::string jsonVector(const Vec3& vector) {
  return fmt::format("[{}, {}, {}]", formatNumber(vector.x), formatNumber(vector.y), formatNumber(vector.z));
}

std::size_t JsonList::add(std::string_view item) {
  if (size_ > 0) items_ += manyLines_ ? "," : ", ";
  if (manyLines_) items_ += "\n    ";
  items_ += item;
  return size_++;
}

}  // namespace carom
