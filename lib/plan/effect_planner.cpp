#include "plan/effect_planner.h"

#include <utility>

namespace glow {

EffectPlanner::EffectPlanner(const EffectScene& scene, const ColouredSource& source, Plan& plan,
                             SourceLevels& sources, LevelSum& sum)
    : EffectScene(scene),
      levels(geometry, edge),
      energy(glow.strength.at(frame_number)),
      source_(source),
      plan_(plan),
      sources_(sources),
      sum_(sum) {}

double EffectPlanner::pixels(const Length& length) const { return length.pixels(geometry.height()); }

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

NodeId EffectPlanner::source_over(const Box& box, std::vector<Step> steps, Range channels) {
  return sources_.resized({source_.source, source_.colour, channels}, box, std::move(steps));
}

NodeId EffectPlanner::add(std::string name, const Box& box, Path path) {
  const Range channels = plan_.nodes[path.from].channels;
  return plan_.add_buffer({std::move(name), box, Filter{{std::move(path)}}, channels});
}

NodeId EffectPlanner::add(std::string name, const Box& box, Convolve convolve) {
  const Range channels = plan_.nodes[convolve.from].channels;
  return plan_.add_buffer({std::move(name), box, std::move(convolve), channels});
}

}  // namespace glow
