#include "plan/effect_planner.h"

namespace glow {
namespace {

/// Where a Gaussian is cut off, in sigmas. The next wider one hides the step if it is strong enough.
constexpr double hidden_cutoff = 4;
constexpr double visible_cutoff = 5;

/// Narrowest first, and summing to 1.
std::vector<double> weights_of(const Gaussians& gaussians) {
  std::vector<double> weights = gaussians.weights;
  for (int k = 0; gaussians.weights.empty() && k < gaussians.octaves; ++k)
    weights.push_back(std::pow(gaussians.falloff, k));
  const double sum = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight /= sum;
  return weights;
}

/// Along the stored x and y, for a distance that is `upright` pixels high on the screen.
Reach stretched(double upright, const EffectPlanner& planner) {
  return planner.geometry.stored(upright * planner.glow.aspect, upright);
}

}  // namespace

// Each Gaussian is a short blur on the coarsest level that holds it.
void Gaussians::plan(EffectPlanner& planner) const {
  if (get<Taps>(planner.glow.effects).is_on()) return;
  const std::vector<double> strengths = planner.octave_strengths(weights_of(*this));
  const Levels& levels = planner.levels;
  planner.for_each_scale([&](Range channels, double scale) {
    for (auto strength = strengths.begin(); strength != strengths.end(); ++strength) {
      if (*strength == 0) continue;
      const Reach sigma = stretched(
          std::ldexp(scale * planner.pixels(size), static_cast<int>(strength + 1 - strengths.end())),
          planner);
      const Level level = levels.level_for(sigma);
      const auto wider = std::find_if(strength + 1, strengths.end(), [](double next) { return next != 0; });
      const double cutoff =
          wider != strengths.end() && *wider > *strength / 2 ? hidden_cutoff : visible_cutoff;
      planner.add_light(level,
                        {planner.source_at(level, channels), levels.blur(level, sigma, cutoff, *strength)});
    }
  });
}

Reach Gaussians::reach(const EffectPlanner& planner) const {
  if (get<Taps>(planner.glow.effects).is_on() || planner.octave_strengths({1})[0] == 0) return {};
  return stretched(visible_cutoff * planner.pixels(size) * planner.dispersion_scales()[0], planner);
}

}  // namespace glow
