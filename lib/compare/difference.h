#pragma once

#include <cstdint>

#include "image/plane.h"

namespace glow {

struct Tolerance {
  double absolute = 0;
  double relative = 0;
  /// The samples are identifiers, of four bytes each.
  bool exact = false;
};

struct Difference {
  /// Samples past the tolerance, and those of them where only one side is a number.
  int64_t failures = 0;
  int64_t broken = 0;
  /// Over the samples that are numbers on both sides.
  double squared_error = 0;
  double largest_error = 0;

  /// The failure with the largest error, the first in reading order on a tie.
  float worst_error = 0;
  int worst_x = 0;
  int worst_y = 0;

  /// Adds the difference of rows that lie below these.
  Difference& operator+=(const Difference& later);
};

/// Compares two planes over one window. Wherever a sample fails, `worst` is raised to its error.
Difference difference(const Plane& golden, const Plane& actual, const Tolerance& tolerance,
                      const Plane& worst);

}  // namespace glow
