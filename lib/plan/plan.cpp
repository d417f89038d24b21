#include "plan/plan.h"

#include <cmath>
#include <numeric>
#include <ranges>

#include "plan/gaussians.h"
#include "plan/taps.h"

namespace glow {
namespace {

/// Narrowest first.
std::vector<double> octave_weights(const Look& look) {
  if (!look.taps.empty()) return look.level_weights;
  std::vector<double> weights = look.weights;
  for (int k = 0; look.weights.empty() && k < look.octaves; ++k) weights.push_back(std::pow(look.falloff, k));
  const double sum = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight /= sum;
  return weights;
}

std::vector<Gaussian> gaussians_of(const Look& look, const Geometry& geometry,
                                   const std::vector<double>& weights) {
  const double height = geometry.transposed ? geometry.display.width() : geometry.display.height();
  std::vector<Gaussian> gaussians;
  for (size_t k = 0; k < weights.size(); ++k) {
    const double upright = std::ldexp(look.size.pixels(height), static_cast<int>(k + 1 - weights.size()));
    const double across = upright * look.aspect;
    gaussians.push_back(geometry.transposed ? Gaussian{upright, across * geometry.pixel_aspect, weights[k]}
                                            : Gaussian{across / geometry.pixel_aspect, upright, weights[k]});
  }
  return gaussians;
}

}  // namespace

Range rows_needed(std::span<const Step> steps, Range rows) {
  for (const Step& step : std::views::reverse(steps)) {
    if (step.kind == Step::Kind::vertical) rows = step.bank.inputs_for(overlap(rows, step.bank.outputs));
  }
  return rows;
}

size_t Spread::add(Stage stage) {
  stages.push_back(std::move(stage));
  return stages.size() - 1;
}

int octave_count(const Look& look) { return static_cast<int>(octave_weights(look).size()); }

Plan make_plan(const Look& look, const Geometry& geometry, int frame_number, std::optional<int> only_octave) {
  Plan plan{.frame = geometry.frame, .grade = look.after_matte, .clamp = look.clamp, .blend = look.blend};

  const Rgb luminance = luminance_weights(geometry.primaries);
  for (size_t out = 0; out < 3; ++out) {
    plan.drain[out] = look.strength.at(frame_number) * look.tint[out];
    for (size_t in = 0; in < 3; ++in) {
      plan.colour[out][in] =
          plan.drain[out] * std::lerp(luminance[in], identity_matrix[out][in], look.saturation);
    }
  }

  std::vector<double> weights = octave_weights(look);
  for (int k = 0; only_octave && k < octave_count(look); ++k) {
    if (k != *only_octave) weights[k] = 0;
  }
  plan.spread = look.taps.empty()
                    ? spread_by_gaussians(gaussians_of(look, geometry, weights), look.edge, geometry)
                    : spread_by_taps(look, weights, geometry.frame);
  return plan;
}

}  // namespace glow
