#pragma once

#include <array>
#include "image/padding.h"

namespace glow {

/// The filter between levels of the pyramid. Coarse pixel j covers fine pixels 2j − 2 … 2j + 3.
/// With fewer taps a small light's halo would change shape as the light moves.
constexpr std::array<float, 6> binomial{1 / 32.F, 5 / 32.F, 10 / 32.F, 10 / 32.F, 5 / 32.F, 1 / 32.F};
constexpr int binomial_taps = binomial.size();
constexpr int binomial_lead = 2;

}  // namespace glow
