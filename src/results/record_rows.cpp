#include "results/record_rows.hpp"

namespace carom {
namespace {

void encodeVector(const Vec3& vector, RowEncoder& row) {
  row.measured(vector.x);
  row.measured(vector.y);
  row.measured(vector.z);
}

}  // namespace

std::vector<std::string> frameColumns(bool withPixels) {
  std::vector<std::string> names{"run", "t",  "body", "x",  "y",  "z",  "vx", "vy",
                                 "vz",  "qw", "qx",   "qy", "qz", "wx", "wy", "wz"};
  if (withPixels) names.insert(names.end(), {"px", "py"});
  return names;
}

std::vector<std::string> eventColumns() {
  return {"run", "t", "event", "body", "other", "x", "y", "z", "speed", "nx", "ny", "nz"};
}

void encodeFrame(std::uint64_t run, const Frame& frame, const Vec2* pixel, RowEncoder& row) {
  row.integer(static_cast<std::int64_t>(run));
  row.measured(frame.t);
  row.text(frame.body);
  encodeVector(frame.position, row);
  encodeVector(frame.velocity, row);
  row.measured(frame.orientation.w);
  encodeVector({frame.orientation.x, frame.orientation.y, frame.orientation.z}, row);
  encodeVector(frame.spin, row);
  if (pixel) {
    row.measured(pixel->x);
    row.measured(pixel->y);
  }
  row.endRow();
}

void encodeEvent(std::uint64_t run, const Event& event, RowEncoder& row) {
  row.integer(static_cast<std::int64_t>(run));
  row.measured(event.t);
  row.text(event.event);
  row.text(event.body);
  row.text(event.other);
  encodeVector(event.position, row);
  row.measured(event.speed);
  encodeVector(event.normal, row);
  row.endRow();
}

}  // namespace carom
