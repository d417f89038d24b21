#pragma once

#include "image/box.h"
#include "image/primaries.h"

namespace glow {

/// What a Plan needs to know of the beauty.
struct Geometry {
  /// The output's data window.
  Box frame;
  Box display;
  double pixel_aspect = 1;
  /// The image is stored on its side.
  bool transposed = false;
  Primaries primaries = rec709_primaries;

  bool operator==(const Geometry&) const = default;
};

}  // namespace glow
