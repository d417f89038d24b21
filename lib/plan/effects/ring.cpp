#include "look/effects/ring.h"

#include <cmath>
#include <numbers>

#include "plan/effect_planner.h"

namespace glow {
namespace {

// As shares of the height.
constexpr Rgb radii{0.47, 0.45, 0.43};
constexpr double section = 0.018;
/// The sigma of the blur that lights the ring.
constexpr double spread = 0.25;

}  // namespace

void Ring::plan(EffectPlanner& planner) const {
  const double gain = planner.take_strength(strength);
  if (gain == 0) return;
  const Geometry& geometry = planner.geometry;
  const Levels levels(geometry, Edge::black);
  const double height = geometry.height();
  const Reach sigma = geometry.stored(spread * height, spread * height);
  const Level from = levels.level_for(sigma);
  const Level to = levels.level_for(geometry.stored(1.5 * section * height, 1.5 * section * height));
  const auto centre = planner.place_at(0.5, 0.5);
  const NodeId opposite = planner.add(
      "light opposite", levels.box(to),
      Path{planner.source_in_frame(from),
           {levels.x.scale(from.x, levels.box(from).x, to.x, centre[0] / geometry.pixel_aspect, -1, sigma.x),
            levels.y.scale(from.y, levels.box(from).y, to.y, centre[1], -1, sigma.y)}});

  // The way up widens the ring, so it is drawn that much thinner.
  const double thinner =
      std::sqrt(std::pow(section * height, 2) - std::ldexp(variance_of_the_way(to.y), 2 * to.y));
  Annulus ring{opposite, levels.grid(to, geometry.pixel_aspect), centre, {}, thinner, {}};
  for (size_t c = 0; c < 3; ++c) {
    ring.radii[c] = radii[c] * height;
    // What the ring holds of the blur of a light at the centre.
    const double held = std::sqrt(2 * std::numbers::pi) * thinner / height * radii[c] / (spread * spread) *
                        std::exp(-std::pow(radii[c] / spread, 2) / 2);
    ring.gains[c] = gain / held;
  }
  planner.add_light(to, {planner.add("ring", levels.box(to), ring)});
}

Reach Ring::reach(const EffectPlanner& planner) const {
  const double faded = is_on() ? (2 * radii[0] + 4 * spread) * planner.geometry.height() : 0;
  return planner.geometry.stored(faded, faded);
}

}  // namespace glow
