#pragma once

#include "base/thread_pool.h"
#include "image/plane.h"
#include "plan/plan.h"

namespace glow {

/// Floats over the point spread's box, each channel summing to `total` unless it is black.
RgbPlanes draw(const PointSpread& spread, double total, ThreadPool& pool);

}  // namespace glow
