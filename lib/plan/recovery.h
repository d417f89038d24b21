#pragma once

#include "plan/pyramid.h"

namespace glow {

/// What highlight recovery adds to a source that is a thresholded picture.
struct Recovery {
  NodeId source;
  /// The picture, and what of it is above half of white. That says which lights are small and lone.
  NodeId picture;
  NodeId bright;
  /// A clipped pixel rises to at most this.
  double most;
  /// The source's own.
  double threshold;
  std::optional<double> clamp;
  /// What lies beyond the picture.
  Edge edge;

  auto operator<=>(const Recovery&) const = default;
};

struct RecoveredSource {
  NodeId light;
  /// A source that is gathered, and is black only if `light` is.
  NodeId witness;
};

/// A light's gain is smooth, so it is applied on a level. The picture is then still read only once.
RecoveredSource plan_recovery(const Recovery& recovery, const Geometry& geometry, Plan& plan,
                              SourceLevels& sources);

}  // namespace glow
