#pragma once

#include <cstddef>

#include "image/plane.h"

namespace glow {

/// Samples in any regular layout, such as one channel of interleaved pixels. Steps are in bytes.
struct Strided {
  /// The sample at the top left of the plane that is copied.
  std::byte* first;
  ptrdiff_t across;
  ptrdiff_t down;
};

void copy_samples(const Strided& from, const Plane& to);
void copy_samples(const Plane& from, const Strided& to);

}  // namespace glow
