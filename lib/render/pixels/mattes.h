#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "device/surface.h"
#include "image/colour_space.h"
#include "image/plane.h"
#include "look/values.h"

namespace glow {

/// A mask's samples as finite, non-negative floats, remapped to 0 … 1 if there is a `range`.
Plane to_weight(const Plane& mask, const std::optional<Interval>& range = std::nullopt);

/// Which object is in each pixel, and how much of the pixel it covers.
struct Rank {
  /// Four bytes a sample, compared as bits.
  Plane ids;
  Plane coverage;
};

/// The chosen objects' share of each pixel, and that share times their gains.
struct Selection {
  Plane matte;
  RgbPlanes gains;
};

/// The gains of chosen objects by identifier. It is a cuckoo hash table, so a pixel costs two probes however
/// many objects there are.
class IdTable {
 public:
  explicit IdTable(const std::map<uint32_t, Rgb>& gains);

  /// Over `window`, which holds all the ranks' planes.
  Selection select(std::span<const Rank> ranks, const Box& window) const;

 private:
  bool try_fill(const std::map<uint32_t, Rgb>& gains);

  std::array<uint32_t, 2> multipliers_{};
  uint32_t shift_ = 0;
  std::vector<uint32_t> keys_;
  /// For each slot the gains, then 1; or all 0 where it is free.
  std::vector<std::array<float, 4>> values_;
};

enum class Keep { the_objects, the_rest };

/// In `rows`, the light of the objects that `matte` covers, without the background that anti-aliasing has
/// mixed into their edges; or all the light but that. `matte` should extend `background_reach` beyond `rows`,
/// where the image does.
Surface unmixed(const RgbPlanes& colour, const Plane& matte, Range rows, Keep keep);

}  // namespace glow
