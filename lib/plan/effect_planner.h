#pragma once

#include "plan/make_plan.h"
#include "plan/pyramid.h"

namespace glow {

/// What an effect's plan() and reach() may know.
struct EffectScene {
  const GlowSettings& glow;
  const Geometry& geometry;
  const EffectImages& images;
  /// Never `automatic`.
  Edge edge;
  int frame_number;
  /// Only this Gaussian or level of taps is wanted, and no other effect.
  std::optional<int> only_octave;
  /// Plans so much of the source at each depth.
  std::function<NodeId(const ByDepth::Shares&)> part_of_source;
};

/// An effect takes the source from this at the size that suits it, adds nodes, and gives back their light.
/// Saturation, tint, dirt and the blend are done for it.
class EffectPlanner : public EffectScene {
 public:
  EffectPlanner(const EffectScene& scene, const ColouredSource& source, Plan& plan, SourceLevels& sources,
                LevelSum& sum);

  const Levels levels;
  /// What take_strength() gave.
  double own_energy = 0;

  double pixels(const Length& length) const;
  /// Takes an effect's own strength at this frame, and notes it. 0 where the effect is not wanted.
  double take_strength(const Animated& strength);
  /// Of the picture as it came, in the units of a LevelGrid.
  std::array<double, 2> place_at(double share_across, double share_down) const;
  /// The part of the strength that each of the kernel and the aperture gets.
  double kernel_strength() const;
  /// `weights` times the rest of the strength, and 0 for all but `only_octave`.
  std::vector<double> octave_strengths(std::vector<double> weights) const;
  /// How much wider than the look says each channel spreads.
  Rgb dispersion_scales() const;
  /// Calls `plan` with channels and their scale: once for them all, or with dispersion once for each.
  void for_each_scale(const std::function<void(Range channels, double scale)>& plan) const;

  NodeId source_at(Level level, Range channels = all_channels);
  /// The same, with these shares of the light at each depth.
  NodeId source_at(Level level, Range channels, const ByDepth::Shares& shares);
  /// With black beyond the frame, whatever the edge.
  NodeId source_in_frame(Level level);
  /// At a size that is no level of the pyramid.
  NodeId source_over(const Box& box, std::vector<Step> steps, Range channels);
  /// A buffer with the channels of the node that it reads.
  NodeId add(std::string name, const Box& box, Path path);
  template <class Operation>
  NodeId add(std::string name, const Box& box, Operation operation) {
    const Range channels = plan_.nodes[operation.from].channels;
    return plan_.add_buffer({std::move(name), box, std::move(operation), channels});
  }
  /// Adds to the glow what `path`, which ends on `level`, makes.
  void add_light(Level level, Path path) { sum_.add(level, std::move(path)); }

 private:
  ColouredSource source_;
  Plan& plan_;
  SourceLevels& sources_;
  LevelSum& sum_;
};

}  // namespace glow
