#pragma once

#include <vector>

#include "look/look.h"
#include "plan/plan.h"

namespace glow {

enum class Direction { x, y };

/// One axis of the pyramid. Level 0 is the frame, and each level has half the pixels of the one before,
/// plus a margin that holds whatever the binomial filter spills over the edge.
class Axis {
 public:
  /// The grid is anchored at `origin`, so that a changing data window does not move it.
  Axis(Direction direction, Range frame, int origin, Edge edge);

  Range pixels(int level) const;
  /// The coarsest level that can hold a Gaussian of `sigma` pixels of the frame accurately.
  int level_for(double sigma) const;

  /// From `level` to the next coarser one.
  Step halve(int level) const;
  /// To `level` from the next coarser one.
  Step enlarge(int level) const;
  /// What is left to do on `level`, between halving and enlarging, for a Gaussian cut off at `reach` sigmas.
  Step blur(int level, double sigma, double reach, double weight) const;

 private:
  int origin_of(int level) const { return level == 0 ? origin_ : 0; }
  double effective(double sigma) const;

  Direction direction_;
  Range frame_;
  int origin_;
  Edge edge_;
};

}  // namespace glow
