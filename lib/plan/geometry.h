#pragma once

#include "image/box.h"
#include "image/primaries.h"
#include "look/effect.h"

namespace glow {

/// What a Plan needs to know of the beauty.
struct Geometry {
  /// The output's data window, or that of its first cell.
  Box frame;
  /// The picture as it came, to which sizes refer.
  Box display;
  double pixel_aspect = 1;
  /// The image is stored on its side.
  bool transposed = false;
  Primaries primaries = rec709_primaries;
  /// How much of the frame, on each side, has been added to the picture.
  int padding = 0;

  /// Of the display window, as it is shown.
  int height() const { return transposed ? display.width() : display.height(); }
  /// Along the stored x and y, for a distance that is so many pixels `across` and `up` on the screen.
  Reach stored(double across, double up) const {
    return transposed ? Reach{up, across * pixel_aspect} : Reach{across / pixel_aspect, up};
  }

  bool operator==(const Geometry&) const = default;
};

}  // namespace glow
