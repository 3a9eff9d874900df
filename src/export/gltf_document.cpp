#include "export/gltf_document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "text/numbers.hpp"

namespace carom {
namespace {

// glTF's numbers for them.
constexpr int kUnsignedInt = 5125;
constexpr int kFloat = 5126;
constexpr int kNoTarget = 0;
constexpr int kVertexTarget = 34962;
constexpr int kIndexTarget = 34963;

void appendLittleEndian(std::string& out, std::uint32_t word) {
  for (int shift = 0; shift < 32; shift += 8) out += static_cast<char>(word >> shift & 0xff);
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string out;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i)
      bits = bits << 8 | (i < group.size() ? static_cast<unsigned char>(group[i]) : 0U);
    for (std::size_t i = 0; i < 4; ++i) out += i <= group.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return out;
}

void appendChunk(std::string& out, std::string_view type, std::string_view content) {
  appendLittleEndian(out, static_cast<std::uint32_t>(content.size()));
  out.append(type).append(content);
}

}  // namespace

std::size_t GltfDocument::add(const std::string& list, std::string_view object) {
  return lists_.try_emplace(list, true).first->second.add(object);
}

std::size_t GltfDocument::addView(std::size_t start, int target) {
  return add("bufferViews", fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}{}}})", start,
                                        buffer_.size() - start,
                                        target == kNoTarget ? "" : fmt::format(R"(, "target": {})", target)));
}

std::size_t GltfDocument::addFloats(std::span<const float> values, std::size_t width, Use use) {
  const std::size_t start = buffer_.size();
  for (const float value : values) appendLittleEndian(buffer_, std::bit_cast<std::uint32_t>(value + 0.0F));
  JsonList lows;
  JsonList highs;
  for (std::size_t part = 0; part < width; ++part) {
    float low = values[part];
    float high = low;
    for (std::size_t i = part; i < values.size(); i += width) {
      low = std::min(low, values[i]);
      high = std::max(high, values[i]);
    }
    lows.add(formatNumber(low));
    highs.add(formatNumber(high));
  }
  const std::size_t view = addView(start, use == Use::Vertices ? kVertexTarget : kNoTarget);
  return add("accessors",
             fmt::format(R"({{"bufferView": {}, "componentType": {}, "type": "{}", "count": {}, )"
                         R"("min": {}, "max": {}}})",
                         view, kFloat, width == 1 ? "SCALAR" : fmt::format("VEC{}", width),
                         values.size() / width, lows.text(), highs.text()));
}

std::size_t GltfDocument::addIndices(std::span<const std::uint32_t> indices) {
  const std::size_t start = buffer_.size();
  for (const std::uint32_t index : indices) appendLittleEndian(buffer_, index);
  const std::size_t view = addView(start, kIndexTarget);
  return add("accessors",
             fmt::format(R"({{"bufferView": {}, "componentType": {}, "type": "SCALAR", "count": {}}})", view,
                         kUnsignedInt, indices.size()));
}

std::string GltfDocument::json(const std::string& bufferMembers) const {
  std::string out = "{\n  \"asset\": {\"version\": \"2.0\", \"generator\": \"carom\"}";
  for (const auto& [name, member] : members_) out += fmt::format(",\n  \"{}\": {}", name, member);
  for (const auto& [name, list] : lists_) out += fmt::format(",\n  \"{}\": {}", name, list.text());
  if (!buffer_.empty())
    out += fmt::format(",\n  \"buffers\": [{{\"byteLength\": {}{}}}]", buffer_.size(), bufferMembers);
  return out + "\n}\n";
}

std::string GltfDocument::text() const {
  return json(R"(, "uri": "data:application/octet-stream;base64,)" + base64(buffer_) + '"');
}

std::string GltfDocument::binary() const {
  constexpr std::size_t kHeaderBytes = 12;
  std::string description = json("");
  description.append((4 - description.size() % 4) % 4, ' ');
  std::string chunks;
  appendChunk(chunks, "JSON", description);
  if (!buffer_.empty()) appendChunk(chunks, std::string_view("BIN\0", 4), buffer_);
  std::string out = "glTF";
  appendLittleEndian(out, 2);
  appendLittleEndian(out, static_cast<std::uint32_t>(kHeaderBytes + chunks.size()));
  return out + chunks;
}

}  // namespace carom
