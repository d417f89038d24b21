#pragma once

#include <vector>

#include "image/plane.h"

namespace glow {

struct Light {
  /// In pixels.
  std::array<double, 2> centre;
  /// The shares add up to 1.
  double share;
};

/// The brightest light of a smooth picture on the host. Up to two more share the title if they are within a
/// tenth of it, so that when one outshines another the result fades over and does not jump. Empty for black.
std::vector<Light> brightest_lights(const RgbPlanes& floats);

}  // namespace glow
