#pragma once
// Everything that can stop a kart of one height, as convex pieces in a quadtree.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "geometry/quadtree.hpp"
#include "geometry/shapes.hpp"

namespace carom::kart {

// The kart is an upright prism, so it meets a convex solid exactly where its outline on the floor meets the
// solid's footprint: the shadow of the part that is level with the kart.

struct Corner {
  Vec2 point;     // m
  Vec2 normal;    // outward, of the edge to the next corner
  double offset;  // m; how far the footprint reaches along that normal
};

// A convex polygon, counter-clockwise. It may be a mere segment or point.
using Footprint = std::span<const Corner>;

Vec2 nearestOnOutline(Footprint footprint, const Vec2& point);

double signedDistance(Footprint footprint, const Vec2& point);  // m, negative inside

// A box, or one face of a mesh.
struct Piece {
  Box box;        // for a face, the flat box around it
  double radius;  // m, of the sphere around the box
  std::uint32_t firstCorner;
  std::uint32_t cornerCount;
  std::uint32_t name;
};

Rect boundsOnFloor(const Box& box);

class Scene {
 public:
  explicit Scene(double height) : kartHeight(height) {}

  void add(const std::string& name, const Shape& boxOrMesh);
  void finish();  // after the last add

  const std::string& nameOf(std::uint32_t piece) const { return names_[pieces[piece].name]; }
  Footprint footprint(std::uint32_t piece) const {
    return Footprint(corners_).subspan(pieces[piece].firstCorner, pieces[piece].cornerCount);
  }

  double kartHeight;  // m
  std::vector<Piece> pieces;
  Quadtree tree;

 private:
  void addPiece(const Box& box, std::span<const Vec3> vertices);

  std::vector<Corner> corners_;
  std::vector<std::string> names_;
};

// A pickup as the kart's outline meets it.
struct Pickup {
  Vec2 center;    // m
  double radius;  // m, at the kart's level; negative if it is wholly above or below
};

struct Pickups {
  explicit Pickups(std::vector<Pickup> pickups = {});
  static Pickups ofSpheres(const std::vector<Sphere>& spheres, double kartHeight);

  std::vector<Pickup> items;
  Quadtree tree;
};

}  // namespace carom::kart
