#pragma once

#include <array>

#include "device/surface.h"

namespace glow {

/// Sorts the tiles of an image by how bright they are. A transform's rounding errors are a share of its
/// brightest light and lie all over the frame, so much dimmer lights must be convolved without it.
class Tiers {
 public:
  /// For a kernel over `reach`.
  Tiers(const Surface& image, const Box& reach);

  int count(int channel) const { return counts_.at(channel); }
  /// The channel's tiles in that tier, and black elsewhere. The tiers add up to the channel.
  Surface tier(int channel, int index) const;

 private:
  Surface image_;
  int tile_;
  /// For each channel, the tier of each tile.
  std::array<Plane, 3> maps_;
  std::array<int, 3> counts_{};
};

}  // namespace glow
