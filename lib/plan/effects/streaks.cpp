#include <fmt/ranges.h>

#include <numbers>

#include "plan/convolution.h"

namespace glow {
namespace {

/// The sigma, in pixels, below which a line would show the grid that it is drawn on.
constexpr double thinnest = 0.6;

/// Like a Gaussian, streaks go on the coarsest level that holds their width.
int halvings_for_width(double sigma) {
  int halvings = 0;
  while (remaining_sigma(halvings + 1, sigma) >= thinnest) ++halvings;
  return halvings;
}

PointSpread::Star star_of(const Streaks& streaks, const EffectPlanner& planner, int halvings) {
  PointSpread::Star star{
      .arms = streaks.arms,
      .angle = streaks.angle,
      .lengths = planner.dispersion_scales(),
      .sigma = std::max(remaining_sigma(halvings, planner.pixels(streaks.width)), thinnest),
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
  const double gain = strength.at(planner.frame_number);
  if (arms == 0 || gain == 0 || planner.only_octave) return;
  planner.energy += gain;

  const int halvings = std::min(halvings_for_width(planner.pixels(width)), halvings_that_tile(planner));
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
