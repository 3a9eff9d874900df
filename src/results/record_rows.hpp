#pragma once
// The rows of the frames and events tables.

#include <cstdint>
#include <string>
#include <vector>

#include "model/records.hpp"
#include "tables/table_writer.hpp"

namespace carom {

std::vector<std::string> frameColumns(bool withPixels);
std::vector<std::string> eventColumns();

// `pixel` is null if the table has no columns for it.
void encodeFrame(std::uint64_t run, const Frame& frame, const Vec2* pixel, RowEncoder& row);
void encodeEvent(std::uint64_t run, const Event& event, RowEncoder& row);

}  // namespace carom
