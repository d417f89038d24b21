#include <map>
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

/// For each octave, counted from the look's narrowest, what it gets of a light at each depth. A light that is
/// twice as far moves down by one, but not below a sigma that would take a large frame's whole size.
std::map<int, ByDepth::Shares> shares_by_depth(const std::vector<double>& strengths, double narrowest_share) {
  constexpr double finest_share = 0.00155;
  const int lowest = std::min(static_cast<int>(std::ceil(std::log2(finest_share / narrowest_share))), 0);
  std::map<int, ByDepth::Shares> shares;
  for (int octave = 0; std::cmp_less(octave, strengths.size()); ++octave) {
    for (int step = 0; step < depth::steps && strengths[octave] != 0; ++step)
      shares[std::max(octave - depth::nearest_step - step, lowest)].at(step) += strengths[octave];
  }
  return shares;
}

}  // namespace

// Each Gaussian is a short blur on the coarsest level that holds it.
void Gaussians::plan(EffectPlanner& planner) const {
  if (get<Taps>(planner.glow.effects).is_on()) return;
  const std::vector<double> strengths = planner.octave_strengths(weights_of(*this));
  const Levels& levels = planner.levels;
  const double narrowest = std::ldexp(planner.pixels(size), 1 - static_cast<int>(strengths.size()));
  planner.for_each_scale([&](Range channels, double scale) {
    const auto add = [&](int octave, double cutoff, double strength, const auto&... shares) {
      const Reach sigma = stretched(std::ldexp(scale * narrowest, octave), planner);
      const Level level = levels.level_for(sigma);
      planner.add_light(level, {planner.source_at(level, channels, shares...),
                                levels.blur(level, sigma, cutoff, strength)});
    };
    if (perspective) {
      for (const auto& [octave, shares] : shares_by_depth(strengths, narrowest / planner.geometry.height()))
        add(octave, visible_cutoff, 1, shares);
      return;
    }
    for (auto strength = strengths.begin(); strength != strengths.end(); ++strength) {
      if (*strength == 0) continue;
      const auto wider = std::find_if(strength + 1, strengths.end(), [](double next) { return next != 0; });
      const bool is_hidden = wider != strengths.end() && *wider > *strength / 2;
      add(static_cast<int>(strength - strengths.begin()), is_hidden ? hidden_cutoff : visible_cutoff,
          *strength);
    }
  });
}

Reach Gaussians::reach(const EffectPlanner& planner) const {
  if (get<Taps>(planner.glow.effects).is_on() || planner.octave_strengths({1})[0] == 0) return {};
  return stretched(visible_cutoff * std::ldexp(planner.pixels(size), perspective ? -depth::nearest_step : 0) *
                       planner.dispersion_scales()[0],
                   planner);
}

}  // namespace glow
