#pragma once

#include <span>

#include "engine/surface.h"
#include "plan/plan.h"

namespace glow {

/// Writes or adds to `output` what `steps` make of `input`, computing only the rows that this needs.
void pull(std::span<const Step> steps, const Surface& input, const Surface& output, bool accumulate);

/// Everything that `steps` make of the strip `input`, with black above and below it.
Surface push(std::span<const Step> steps, const Surface& input);

/// Adds `input` to the same rows of `output`.
void add(const Surface& input, const Surface& output);

}  // namespace glow
