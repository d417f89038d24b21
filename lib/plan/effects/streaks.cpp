#include <fmt/ranges.h>

#include <numbers>

#include "plan/convolution.h"

namespace glow {
namespace {

PointSpread::Star star_of(const Streaks& streaks, const EffectPlanner& planner, int halvings) {
  PointSpread::Star star{
      .arms = streaks.arms,
      .angle = streaks.angle,
      .lengths = planner.dispersion_scales(),
      .sigma = std::max(remaining_sigma(halvings, planner.pixels(streaks.width)), finest_detail),
      .pixel_width = planner.geometry.pixel_aspect};
  for (double& length : star.lengths) length = std::ldexp(length * planner.pixels(streaks.length), -halvings);
  return star;
}

Reach reach_of(const PointSpread::Star& star) {
  Reach reach;
  for (int arm = 0; arm < star.arms; ++arm) {
    const double angle = (star.angle / 180 + 2.0 * arm / star.arms) * std::numbers::pi;
    reach.x =
        std::max(reach.x, (std::abs(std::cos(angle)) * star.lengths[0] + 6 * star.sigma) / star.pixel_width);
    reach.y = std::max(reach.y, std::abs(std::sin(angle)) * star.lengths[0] + 6 * star.sigma);
  }
  return reach;
}

}  // namespace

void Streaks::plan(EffectPlanner& planner) const {
  if (arms == 0) return;
  const double gain = planner.take_strength(strength);
  if (gain == 0) return;
  const int halvings = std::min(halvings_for_detail(planner.pixels(width)), halvings_that_tile(planner));
  const PointSpread::Star star = star_of(*this, planner, halvings);
  const Reach extent = reach_of(star);
  const std::string key =
      fmt::format("star {} {} {} {} {}", star.arms, star.angle, star.lengths, star.sigma, star.pixel_width);
  add_convolution(planner, "streaks", halvings,
                  {star, {around_zero(extent.x), around_zero(extent.y)}, planner.glow.dispersion == 0, key},
                  gain);
}

Reach Streaks::reach(const EffectPlanner& planner) const { return reach_of(star_of(*this, planner, 0)); }

}  // namespace glow
