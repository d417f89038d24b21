#include "look/effects/ghosts.h"

#include <fmt/ranges.h>

#include <cmath>
#include <map>

#include "plan/convolution.h"

namespace glow {
namespace {

struct Ghost {
  /// About the picture's centre. Below 0 it lies opposite its light.
  double scale;
  /// Of the aperture, as a share of the height, before it is scaled.
  double radius;
  /// The sigma of its edge, as a share of the radius.
  double softness;
  Rgb colour;
};

// There are only two radii, so that the source is convolved only twice. Each colour has a mean of 1.
constexpr double small = 0.045;
constexpr double large = 0.11;
constexpr std::array<Ghost, 8> lens{{{-0.6, large, 0.08, {0.45, 1.1, 1.45}},
                                     {-1.15, small, 0.1, {1.6, 0.95, 0.45}},
                                     {0.45, large, 0.1, {1.25, 0.5, 1.25}},
                                     {-0.25, large, 0.2, {0.6, 1.6, 0.8}},
                                     {-1.5, large, 0.12, {0.7, 0.7, 1.6}},
                                     {0.72, small, 0.15, {1.35, 1.2, 0.45}},
                                     {-0.85, small, 0.3, {1.55, 0.6, 0.85}},
                                     {1.3, large, 0.25, {0.5, 1.35, 1.15}}}};

/// No edge is sharper than this share of the height, so a ghost costs the same at any resolution.
constexpr double sharpest = 0.0045;

/// Each further round of the table lies nearer to the centre.
Ghost ghost_at(size_t index) {
  Ghost ghost = lens.at(index % lens.size());
  const size_t round = index / lens.size();
  ghost.scale *= std::pow(0.83, round);
  return ghost;
}

/// The coarsest whose pixels a Gaussian of `sigma` hides.
Level level_for(double sigma, const Geometry& geometry) {
  const auto halvings = [](double pixels) {
    return std::max(static_cast<int>(std::floor(std::log2(pixels / 1.15))), 0);
  };
  const Reach stored = geometry.stored(sigma, sigma);
  return {halvings(stored.x), halvings(stored.y)};
}

/// The source, with each light as a picture of the aperture.
struct Defocused {
  NodeId node;
  Level level;
  Box box;
};

Defocused defocused(double radius, EffectPlanner& planner) {
  const Geometry& geometry = planner.geometry;
  const double pixels = radius * geometry.height();
  const Level level = level_for((radius == small ? 0.1 : 0.08) * pixels, geometry);
  const auto& aperture = get<Aperture>(planner.glow.effects);
  const Reach stored = geometry.stored(pixels, pixels);
  const PointSpread::Iris iris{
      .pupil = {to_integer(aperture.shape).value_or(0), aperture.angle, planner.images.aperture},
      .radius_x = std::ldexp(stored.x, -level.x),
      .radius_y = std::ldexp(stored.y, -level.y),
      .scales = planner.dispersion_scales()};
  const Box around{around_zero(iris.radius_x * iris.scales[0]), around_zero(iris.radius_y * iris.scales[0])};
  const Box frame = planner.levels.box(level);
  const Box box{frame.x.grown(around.x.end), frame.y.grown(around.y.end)};
  const std::string key =
      fmt::format("iris {} {} {} {} {} {}", iris.pupil.blades, aperture.angle,
                  fmt::ptr(iris.pupil.image.memory().host.get()), iris.radius_x, iris.radius_y, iris.scales);
  const Convolve convolve{
      planner.source_in_frame(level), {iris, around, planner.glow.dispersion == 0, key}, Edge::black, 1};
  return {planner.add("out of focus", box, convolve), level, box};
}

}  // namespace

void Ghosts::plan(EffectPlanner& planner) const {
  if (count == 0) return;
  const double gain = planner.take_strength(strength);
  if (gain == 0) return;
  // A larger ghost gets more of the light, or the small ones would glare.
  const auto size_of = [](const Ghost& ghost) { return std::abs(ghost.scale) * ghost.radius; };
  const auto weight_of = [&](const Ghost& ghost) { return std::pow(size_of(ghost), 1.5); };
  double all_weights = 0;
  for (int k = 0; k < count; ++k) all_weights += weight_of(ghost_at(k));

  const Geometry& geometry = planner.geometry;
  const auto [across, down] = planner.place_at(0.5, 0.5);
  std::map<double, Defocused> by_radius;
  for (int k = 0; k < count; ++k) {
    const Ghost ghost = ghost_at(k);
    if (!by_radius.contains(ghost.radius)) by_radius[ghost.radius] = defocused(ghost.radius, planner);
    const auto [node, from, box] = by_radius[ghost.radius];
    const double edge = std::max(ghost.softness * size_of(ghost), sharpest) * geometry.height();
    const Level to = level_for(edge, geometry);
    const Reach sigma = geometry.stored(edge / std::abs(ghost.scale), edge / std::abs(ghost.scale));
    Matrix colour{};
    for (size_t c = 0; c < 3; ++c) colour[c][c] = gain * weight_of(ghost) / all_weights * ghost.colour[c];
    planner.add_light(
        to,
        {node,
         {planner.levels.y.scale(from.y, box.y, to.y, down, ghost.scale, sigma.y),
          planner.levels.x.scale(from.x, box.x, to.x, across / geometry.pixel_aspect, ghost.scale, sigma.x)},
         colour});
  }
}

Reach Ghosts::reach(const EffectPlanner& planner) const {
  if (count == 0) return {};
  // From a light in a corner to the far side of the most enlarged ghost.
  const Box& frame = planner.geometry.frame;
  const double radius = 0.4 * planner.geometry.height() * planner.dispersion_scales()[0];
  const Reach beyond = planner.geometry.stored(radius, radius);
  return {1.25 * frame.width() + beyond.x, 1.25 * frame.height() + beyond.y};
}

}  // namespace glow
