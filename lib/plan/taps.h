#pragma once

#include <vector>

#include "plan/plan.h"

namespace glow {

/// The look's explicit taps at its working resolution and its halvings, as a shader would run them.
Spread spread_by_taps(const Look& look, const std::vector<double>& level_weights, const Box& frame);

}  // namespace glow
