#pragma once
// The container of glTF 2.0: lists of JSON objects that refer to each other by index, and one buffer.

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/json.hpp"

namespace carom {

class GltfDocument {
 public:
  enum class Use { Vertices, Animation };

  // Appends an object to a top-level list such as "nodes", and gives its index.
  std::size_t add(const std::string& list, const Value& object) {
    return addLine(list, formatJsonLine(object));
  }
  std::size_t addLine(const std::string& list, std::string json);

  // Sets any other top-level member.
  void set(const std::string& member, const Value& value) { members_[member] = formatJsonLine(value); }

  // Each stores data, which must not be empty, and gives its accessor. `width` is 1, 3 or 4.
  std::size_t addFloats(std::span<const float> values, std::size_t width, Use use);
  std::size_t addIndices(std::span<const std::uint32_t> indices);

  std::string text() const;    // .gltf, with the buffer inside it
  std::string binary() const;  // .glb

 private:
  std::size_t addView(std::size_t start, int target);
  std::string json(const std::string& bufferMembers) const;

  std::map<std::string, std::vector<std::string>> lists_;
  std::map<std::string, std::string> members_;
  std::string buffer_;
};

}  // namespace carom
