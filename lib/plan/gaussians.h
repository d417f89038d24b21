#pragma once

#include <vector>

#include "plan/plan.h"

namespace glow {

struct Gaussian {
  double sigma_x;
  double sigma_y;
  double weight;
};

/// A weighted sum of Gaussians, narrowest first, each on the coarsest level that holds it.
Spread spread_by_gaussians(std::vector<Gaussian> gaussians, Edge edge, const Geometry& geometry);

}  // namespace glow
