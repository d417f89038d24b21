#include "look/effects/rays.h"

#include <algorithm>
#include <cmath>

#include "plan/effect_planner.h"

namespace glow {
namespace {

constexpr double rays_cutoff = 4;

double diagonal(const Box& box, const Geometry& geometry) {
  return std::hypot(box.width() * geometry.pixel_aspect, box.height());
}

/// The source on the coarsest level that holds a blur of `sigma` with `spare` levels in hand, so blurred.
std::pair<NodeId, Level> blurred_source(EffectPlanner& planner, std::string name, double sigma, int spare) {
  const Reach stored = planner.geometry.stored(sigma, sigma);
  const Level level{std::max(halvings_for_detail(stored.x) - spare, 0),
                    std::max(halvings_for_detail(stored.y) - spare, 0)};
  const Levels levels(planner.geometry, Edge::black);
  return {planner.add(std::move(name), levels.box(level),
                      Path{planner.source_in_frame(level), levels.blur(level, stored, rays_cutoff, 1)}),
          level};
}

}  // namespace

void Rays::plan(EffectPlanner& planner) const {
  if (!centre) return;
  const double gain = planner.take_strength(strength);
  if (gain == 0) return;
  const Geometry& geometry = planner.geometry;
  // A share of the picture, so that the rays look the same and cost the same at any resolution.
  const double detail = std::max({diagonal(geometry.display, geometry) / 1000,
                                  diagonal(geometry.frame, geometry) / 2000, finest_detail});
  const auto [source, level] = blurred_source(planner, "source of rays", detail, 0);
  Radiate rays{.from = source,
               .grid = planner.levels.grid(level, geometry.pixel_aspect),
               .centre = planner.place_at(0.5, 0.5),
               .guide_grid = {},
               .detail = detail,
               .lengths = planner.dispersion_scales(),
               .radius = radius ? std::optional(planner.pixels(*radius)) : std::nullopt,
               .variation = variation,
               .variation_radius = 0.12 * geometry.height(),
               .gain = gain};
  for (double& own : rays.lengths) own *= planner.pixels(length);
  if (const auto& place = centre->place) {
    rays.centre =
        planner.place_at(place->first.at(planner.frame_number), place->second.at(planner.frame_number));
  } else {
    // On a finer level than the blur needs, because only its very peak counts.
    const auto [guide, guide_level] =
        blurred_source(planner, "lights", std::max(0.02 * geometry.height(), 4.0), 2);
    rays.guide = guide;
    rays.guide_grid = planner.levels.grid(guide_level, geometry.pixel_aspect);
  }
  planner.add_light(level, {planner.add("rays", planner.levels.box(level), rays)});
}

Reach Rays::reach(const EffectPlanner& planner) const {
  const double faded = centre ? 12 * planner.pixels(length) * planner.dispersion_scales()[0] + 8 : 0;
  return planner.geometry.stored(faded, faded);
}

}  // namespace glow
