#pragma once

#include <span>

#include "plan/plan.h"
#include "render/resident.h"

namespace glow {

/// Writes or adds to `output` what `steps` make of `input`, computing only the rows that this needs.
void pull(std::span<const Step> steps, const Surface& input, const Surface& output, bool accumulate,
          Resident& resident);

/// Everything that `steps` make of the strip `input`, with black above and below it.
Surface push(std::span<const Step> steps, const Surface& input, Resident& resident);

}  // namespace glow
