#pragma once

#include <limits>
#include <span>
#include <vector>

#include "fit/samples.h"

namespace glow {

/// One unknown of a linear model.
struct Unknown {
  /// What a unit more of it adds to the model.
  Samples effect;
  double value = 0;
  double lowest = 0;
  double highest = std::numeric_limits<double>::infinity();
};

/// Moves the unknowns, within their bounds, so that their effects times `slopes` best make up `residual`, by
/// least squares under `weights`. The sum of the first `keep_sum_of` stays as it is. Gives the sum of the
/// changes times their effects.
Samples solve(std::span<Unknown> unknowns, const Samples& slopes, const Samples& residual,
              const Samples& weights, size_t keep_sum_of = 0);

}  // namespace glow
