#pragma once

#include <cstdint>

#include "image/pixels.h"

// Facts about half or float samples.
namespace glow {

/// Of a float plane.
float largest_magnitude(const Plane& plane);
bool is_black(const Plane& plane);
bool is_black(const RgbPlanes& colour);

/// On the host, and of code values too: the columns outside which all is black.
Range lit_columns(const RgbPlanes& colour);

struct Content {
  /// The columns outside which all is black.
  Range lit;
  bool is_finite = true;
};

/// Of the colour of interleaved RGB or RGBA, where it lies.
Content content_of(const Pixels& pixels);

/// Over the finite pixels, with negative values as 0.
struct Extremes {
  /// The largest difference between two channels of a pixel.
  float colourfulness = 0;
  float highest = 0;
};

Extremes extremes_of(const RgbPlanes& colour);

/// Whether an alpha of any type is within `tolerance` of 1 everywhere.
bool is_opaque(const Plane& alpha, float tolerance);

/// Counts of pixels.
struct AlphaCounts {
  /// Those with an alpha of 0; those of them that hold colour; and those of them that are unlike their left
  /// neighbour.
  int64_t clear = 0;
  int64_t coloured = 0;
  int64_t detailed = 0;
  /// Those whose alpha is further outside 0 … 1 than a filter's ringing takes it.
  int64_t outside = 0;

  AlphaCounts& operator+=(const AlphaCounts& other);
};

/// Of planes of any type, over one window.
AlphaCounts count_alpha(const RgbPlanes& colour, const Plane& alpha);

/// A count of NaN and infinite samples, and the first one's pixel in reading order.
struct NonFinite {
  int64_t count = 0;
  int x = 0;
  int y = 0;

  NonFinite& operator+=(const NonFinite& other);
};

NonFinite find_non_finite(const Plane& plane);

}  // namespace glow
