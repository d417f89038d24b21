#pragma once

#include "image/plane.h"

namespace glow {

/// A chart over `box`, in linear light, of how the glow of `target` and of `match` fades with the distance
/// from the place where the match has most. Both axes are logarithmic.
RgbPlanes draw_profile(const RgbPlanes& before, const RgbPlanes& target, const RgbPlanes& match,
                       const Box& box);

}  // namespace glow
