#pragma once

#include <span>
#include <vector>

#include "plan/step.h"

namespace glow {

/// The same filter in as few steps as stay cheap, all vertical or resampling. On a GPU a step costs more to
/// start, and to carry through memory, than a few more taps do.
std::vector<Step> merged(std::span<const Step> steps);

}  // namespace glow
