#pragma once

#include <map>

#include "plan/make_plan.h"
#include "plan/recovery.h"

namespace glow {

/// Plans what glows: the terms, less what is excluded, weighed by depth, and with clipped lights recovered.
/// Asking twice for the same gives the same node.
class SourcePlanner {
 public:
  struct Source {
    NodeId light;
    /// A node that is gathered in its place, and is black only if it is.
    NodeId witness;
  };

  SourcePlanner(Plan& plan, const Geometry& geometry, SourceLevels& levels)
      : plan_(plan), geometry_(geometry), levels_(levels) {}

  /// With `shares`, only that much of it at each depth.
  Source of(const GlowSettings& glow, const Wiring::ForGlow& wiring,
            const std::optional<ByDepth::Shares>& shares = {});
  /// An input as it is.
  NodeId plain(std::string name, InputId input) { return add(std::move(name), Emit{.terms = {{input}}}); }

 private:
  template <class Operation>
  NodeId add(std::string name, Operation operation, Range channels = all_channels) {
    for (const NodeId id : known_) {
      const auto* other = std::get_if<Operation>(&plan_.nodes[id].operation);
      if (other && *other == operation) return id;
    }
    return known_.emplace_back(plan_.add({std::move(name), plan_.frame, std::move(operation), channels}));
  }
  NodeId without(NodeId light, const std::vector<InputId>& excluded);
  PlannedHeadroom headroom_for(const GlowSettings& glow, const Wiring::ForGlow& wiring);

  Plan& plan_;
  const Geometry& geometry_;
  SourceLevels& levels_;
  std::vector<NodeId> known_;
  std::map<Recovery, PlannedHeadroom> headrooms_;
  /// By their source, clipping and headroom.
  std::map<std::array<NodeId, 3>, NodeId> recovered_;
};

}  // namespace glow
