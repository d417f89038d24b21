#pragma once

// The two halves of the pyramid that every effect works on: down from the sources, and up to the frame.

#include <functional>
#include <map>
#include <set>

#include "plan/axis.h"
#include "plan/plan.h"

namespace glow {

/// Some channels of a source, in a glow's colour.
struct ColouredSource {
  NodeId source;
  Matrix colour = identity_matrix;
  Range channels = all_channels;

  auto operator<=>(const ColouredSource&) const = default;
};

/// Buffers of the sources at smaller sizes. Effects ask for what they need, in any order, and connect() then
/// makes each from the cheapest other. So all the effects and glows on one source share its pyramid.
class SourceLevels {
 public:
  SourceLevels(Plan& plan, const Geometry& geometry) : plan_(plan), geometry_(geometry) {}

  NodeId at(const ColouredSource& light, Level level, Edge edge);
  /// Outside the pyramid: `light` over `box`, which `steps` take it to.
  NodeId resized(const ColouredSource& light, const Box& box, std::vector<Step> steps);
  /// Makes a source on a level, out of other sources on that level.
  using Recipe = std::function<Filter(Level, Edge)>;
  /// For a source that depends on a buffer, and so cannot be gathered as the inputs are read. `recipe` makes
  /// it on one level, no coarser than `coarsest`, and the rest are made from that.
  void derive(NodeId source, Level coarsest, Recipe recipe);

  /// Once nothing more will be asked for.
  void connect();

 private:
  struct Key {
    ColouredSource light;
    /// Clamp or black. Mirror images are added later, by the filters on a level.
    Edge edge;
    Level level;

    bool can_be_made_from(const Key& other) const;
    auto operator<=>(const Key&) const = default;
  };

  void share_between_colours();
  /// Gives the nodes that it has made.
  std::set<NodeId> follow_recipes();

  Plan& plan_;
  const Geometry& geometry_;
  std::map<Key, NodeId> levels_;
  std::map<NodeId, std::pair<Level, Recipe>> recipes_;
  std::map<std::tuple<ColouredSource, Range, Range>, NodeId> resized_;
};

/// Adds up light from any levels. Each level is enlarged into the next finer one that is in use, so however
/// many effects there are, the way up to the frame is taken once.
class LevelSum {
 public:
  LevelSum(Plan& plan, const Geometry& geometry, Range channels)
      : plan_(plan), geometry_(geometry), channels_(channels) {}

  Range channels() const { return channels_; }
  bool empty() const { return paths_.empty(); }
  /// `path` must end on `level`.
  void add(Level level, Path path);
  /// Gives the node of the sum, over the frame.
  NodeId finish();

 private:
  Plan& plan_;
  const Geometry& geometry_;
  Range channels_;
  /// By their channels and level.
  std::map<std::pair<Range, Level>, std::vector<Path>> paths_;
};

}  // namespace glow
