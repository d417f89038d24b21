#pragma once

#include "image/plane.h"

namespace glow {

/// A quick stand-in for `exact`, a slow transform on the host from light to the values of an 8-bit display.
///
/// It interpolates in a table, whose cubes are filled in only as pixels come to need them. Each is checked
/// against `exact` then. Where a cube is too far off, as it is at the edge of a gamut, its pixels go through
/// `exact` instead. So do colours beyond the table. A pixel's result never depends on what came before it.
ColourTransform baked(ColourTransform exact);

}  // namespace glow
