#include "plan/effect_planner.h"

#include <utility>

namespace glow {

EffectPlanner::EffectPlanner(const EffectScene& scene, const ColouredSource& source, Plan& plan,
                             SourceLevels& sources, LevelSum& sum)
    : EffectScene(scene),
      levels(geometry, edge),
      source_(source),
      plan_(plan),
      sources_(sources),
      sum_(sum) {}

double EffectPlanner::pixels(const Length& length) const { return length.pixels(geometry.height()); }

double EffectPlanner::take_strength(const Animated& strength) {
  return own_energy = only_octave ? 0 : strength.at(frame_number);
}

std::array<double, 2> EffectPlanner::place_at(double share_across, double share_down) const {
  const Box& picture = geometry.display;
  return {(picture.x.begin + share_across * picture.width()) * geometry.pixel_aspect,
          picture.y.begin + share_down * picture.height()};
}

double EffectPlanner::kernel_strength() const {
  return only_octave
             ? 0
             : glow.strength.at(frame_number) * get<Kernel>(glow.effects).mix / Kernel::count_in(glow);
}

std::vector<double> EffectPlanner::octave_strengths(std::vector<double> weights) const {
  const double share = Kernel::count_in(glow) > 0 ? 1 - get<Kernel>(glow.effects).mix : 1;
  for (size_t k = 0; k < weights.size(); ++k)
    weights[k] *=
        only_octave && std::cmp_not_equal(k, *only_octave) ? 0 : glow.strength.at(frame_number) * share;
  return weights;
}

Rgb EffectPlanner::dispersion_scales() const { return {1 + glow.dispersion, 1, 1 / (1 + glow.dispersion)}; }

void EffectPlanner::for_each_scale(const std::function<void(Range, double)>& plan) const {
  if (glow.dispersion == 0) return plan(sum_.channels(), 1);
  for (int c = 0; c < 3; ++c) plan({c, c + 1}, dispersion_scales().at(c));
}

NodeId EffectPlanner::source_at(Level level, Range channels) {
  return sources_.at({source_.source, source_.colour, channels}, level, edge);
}

NodeId EffectPlanner::source_at(Level level, Range channels, const ByDepth::Shares& shares) {
  return sources_.at({part_of_source(shares), source_.colour, channels}, level, edge);
}

NodeId EffectPlanner::source_in_frame(Level level) { return sources_.at(source_, level, Edge::black); }

NodeId EffectPlanner::source_over(const Box& box, std::vector<Step> steps, Range channels) {
  return sources_.resized({source_.source, source_.colour, channels}, box, std::move(steps));
}

NodeId EffectPlanner::add(std::string name, const Box& box, Path path) {
  const Range channels = plan_.nodes[path.from].channels;
  return plan_.add_buffer({std::move(name), box, Filter{{std::move(path)}}, channels});
}

}  // namespace glow
