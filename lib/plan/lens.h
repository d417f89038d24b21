#pragma once

#include "plan/plan.h"

// The spreads that convolve. Each gives `gain` times the source's energy.
namespace glow {

Spread spread_by_streaks(const Look& look, const Geometry& geometry, double gain);
Spread spread_by_kernel(const Look& look, const Geometry& geometry, const RgbPlanes& image, double gain);
/// `image` is the aperture's shape, where the look names a file.
Spread spread_by_aperture(const Look& look, const Geometry& geometry, const Plane& image, double gain);

}  // namespace glow
