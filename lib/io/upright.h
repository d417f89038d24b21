#pragma once

#include <memory>

#include "io/reader.h"

namespace glow {

/// Whether an Exif orientation swaps width and height.
inline bool is_on_its_side(int orientation) { return orientation >= 5; }

/// `stored`, whose display window has this Exif `orientation`, as it is meant to be seen.
std::shared_ptr<const Reader> upright(std::shared_ptr<const Reader> stored, int orientation);

}  // namespace glow
