#include "plan/plan.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "plan/gaussians.h"
#include "plan/lens.h"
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
                                   const std::vector<double>& weights, double scale) {
  const double height = geometry.transposed ? geometry.display.width() : geometry.display.height();
  std::vector<Gaussian> gaussians;
  for (size_t k = 0; k < weights.size(); ++k) {
    const double upright =
        std::ldexp(scale * look.size.pixels(height), static_cast<int>(k + 1 - weights.size()));
    const double across = upright * look.aspect;
    gaussians.push_back(geometry.transposed ? Gaussian{upright, across * geometry.pixel_aspect, weights[k]}
                                            : Gaussian{across / geometry.pixel_aspect, upright, weights[k]});
  }
  return gaussians;
}

/// The look's Gaussians or taps, `scale` times as wide and `gain` times as strong.
Spread blur(const Look& look, const Geometry& geometry, std::vector<double> weights, double gain,
            double scale) {
  for (double& weight : weights) weight *= gain;
  if (look.taps.empty())
    return spread_by_gaussians(gaussians_of(look, geometry, weights, scale), look.edge, geometry);
  Look spaced = look;
  spaced.tap_spacing *= scale;
  return spread_by_taps(spaced, weights, geometry.frame);
}

void add_blurs(Plan& plan, const Look& look, const Geometry& geometry, const std::vector<double>& weights,
               double gain) {
  if (look.dispersion == 0) plan.spreads.push_back(blur(look, geometry, weights, gain, 1));
  for (int c = 0; c < 3 && look.dispersion != 0; ++c) {
    plan.spreads.emplace_back(blur(look, geometry, weights, gain, dispersion_scales(look).at(c))).channels = {
        c, c + 1};
  }
}

/// What the look's blur makes of a flat 1.
double flat_response(const Look& look) {
  if (look.taps.empty()) return 1;
  const double taps = std::reduce(look.taps.begin(), look.taps.end()) * look.tap_scale;
  return std::max(taps * taps * std::reduce(look.level_weights.begin(), look.level_weights.end()), 1e-12);
}

}  // namespace

Range rows_needed(std::span<const Step> steps, Range rows) {
  for (const Step& step : std::views::reverse(steps)) {
    if (step.kind == Step::Kind::vertical) rows = step.bank.inputs_for(overlap(rows, step.bank.outputs));
  }
  return rows;
}

Box box_after(std::span<const Step> steps, Box box) {
  for (const Step& step : steps) {
    (step.kind == Step::Kind::vertical ? box.y : box.x) = step.bank.outputs;
    if (step.across) box.x = step.across->bank.outputs;
  }
  return box;
}

size_t Spread::add(Stage stage) {
  stages.push_back(std::move(stage));
  return stages.size() - 1;
}

int octave_count(const Look& look) { return static_cast<int>(octave_weights(look).size()); }

Rgb dispersion_scales(const Look& look) { return {1 + look.dispersion, 1, 1 / (1 + look.dispersion)}; }

Plan make_plan(Look look, const Geometry& geometry, const LensImages& images, int frame_number,
               std::optional<int> only_octave) {
  if (look.edge == Edge::automatic) look.edge = geometry.is_cut_out ? Edge::black : Edge::mirror;
  if (geometry.transposed) std::swap(look.resolution.width, look.resolution.height);
  Plan plan{.frame = geometry.frame, .grade = look.after_matte, .clamp = look.clamp, .blend = look.blend};
  const double strength = look.strength.at(frame_number);
  const double streak_strength = look.streaks > 0 ? look.streak_strength.at(frame_number) : 0;

  const Rgb luminance = luminance_weights(geometry.primaries);
  for (size_t out = 0; out < 3; ++out) {
    plan.drain[out] = (strength + streak_strength) * look.tint[out];
    for (size_t in = 0; in < 3; ++in)
      plan.colour[out][in] =
          look.tint[out] * std::lerp(luminance[in], identity_matrix[out][in], look.saturation);
  }

  std::vector<double> weights = octave_weights(look);
  if (look.blend == Blend::alpha_add)
    plan.alpha_spread = blur(look, geometry, weights, 1 / flat_response(look), 1);
  const int kernels = (look.kernel.empty() ? 0 : 1) + (look.aperture.empty() ? 0 : 1);
  const double kernel_share = kernels > 0 ? look.kernel_mix : 0;
  for (int k = 0; only_octave && k < octave_count(look); ++k) {
    if (k != *only_octave) weights[k] = 0;
  }
  const bool is_idle = kernel_share == 1 || (strength == 0 && streak_strength > 0);
  if (!is_idle || only_octave) add_blurs(plan, look, geometry, weights, strength * (1 - kernel_share));
  if (only_octave) return plan;

  if (!look.kernel.empty())
    plan.spreads.push_back(
        spread_by_kernel(look, geometry, images.kernel, strength * kernel_share / kernels));
  if (!look.aperture.empty())
    plan.spreads.push_back(
        spread_by_aperture(look, geometry, images.aperture, strength * kernel_share / kernels));
  if (streak_strength > 0) plan.spreads.push_back(spread_by_streaks(look, geometry, streak_strength));
  return plan;
}

}  // namespace glow
