#pragma once

// What the effects that convolve have in common.

#include "plan/effect_planner.h"

namespace glow {

/// The positions within `reach` of 0. Refuses a reach past the limit.
Range around_zero(double reach);

/// How many times to halve a kernel that reaches this far. One that is wider than the frame would need more
/// memory than the frame does, so it is halved for as long as its finest `detail`, in pixels, stays smooth.
int halvings_for(double reach, double detail, const EffectScene& scene);

/// The most halvings after which a tile's repeats still lie on the level's grid, and so are exact. Unlimited
/// unless the edge wraps.
int halvings_that_tile(const EffectScene& scene);

/// Adds `gain` × the source ∗ `spread` to the glow. `spread` is in pixels of the level with that many
/// `halvings`.
void add_convolution(EffectPlanner& planner, std::string name, int halvings, PointSpread spread, double gain);

}  // namespace glow
