#pragma once

#include <memory>

#include "image/strided.h"
#include "io/reader.h"

namespace glow {

/// Whether an Exif orientation swaps width and height.
inline bool is_on_its_side(int orientation) { return orientation >= 5; }

/// `stored`, whose display window has this Exif `orientation`, as it is meant to be seen.
std::shared_ptr<const Reader> upright(std::shared_ptr<const Reader> stored, int orientation);

/// `stored` with each part's display window at 0, 0.
std::shared_ptr<const Reader> at_origin(std::shared_ptr<const Reader> stored);

/// From the samples of a picture that is stored over `box`, the same samples in the order in which they are
/// seen.
Strided upright_walk(Strided stored, const Box& box, int orientation);

}  // namespace glow
