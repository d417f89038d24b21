#pragma once

#include <vector>

#include "plan/axis.h"
#include "plan/plan.h"

namespace glow {

/// Each output is the mean of the inputs over its area.
Step average_areas(Direction direction, Range from, Range to);

/// Each output is interpolated between the two nearest inputs, with the edges clamped unless they wrap.
std::vector<Step> stretch_bilinearly(Direction direction, Range from, Range to, Edge edge = Edge::clamp);

/// On each axis, whichever of the two loses nothing.
std::vector<Step> resize(const Box& from, const Box& to);

}  // namespace glow
