#pragma once

#include "plan/pyramid.h"

namespace glow {

/// What the light that is given to clipped pixels depends on.
struct Recovery {
  /// What of the picture is above half of white. That says which lights are small and lone.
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

/// A buffer of that light.
struct PlannedHeadroom {
  NodeId node;
  Level level;
};

PlannedHeadroom plan_headroom(const Recovery& recovery, const Geometry& geometry, Plan& plan,
                              SourceLevels& sources);

/// Gives the node of `source` + `clipping` × `headroom`. The headroom is smooth, so this is made on a level.
/// The picture is then still read only once.
NodeId plan_recovered(NodeId source, NodeId clipping, PlannedHeadroom headroom, const Geometry& geometry,
                      Plan& plan, SourceLevels& sources);

}  // namespace glow
