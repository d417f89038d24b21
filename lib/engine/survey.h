#pragma once

#include <cstdint>

#include "image/plane.h"

// Facts about half or float samples.
namespace glow {

/// Of a float plane.
float largest_magnitude(const Plane& plane);
bool is_black(const Plane& plane);
bool is_black(const Colour& colour);

/// Over the finite pixels, with negative values as 0.
struct Extremes {
  /// The largest difference between two channels of a pixel.
  float colourfulness = 0;
  float highest = 0;
  float furthest_from_one = 0;
};

Extremes extremes_of(const Colour& colour);

/// A count of NaN and infinite samples, and the first one's pixel in reading order.
struct NonFinite {
  int64_t count = 0;
  int x = 0;
  int y = 0;

  NonFinite& operator+=(const NonFinite& other);
};

NonFinite find_non_finite(const Plane& plane);

}  // namespace glow
