#include "fit/objective.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "fit/score.h"

namespace glow {
namespace {

Look at_no_strength(Look look) {
  look.glows[0].strength = 0;
  return look;
}

}  // namespace

Objective::Objective(const ImagePair& pair)
    : pair_(pair),
      points_(choose_points(distance(pair.before(), pair.after()))),
      before_(points_.of(pair.before())),
      after_(points_.of(pair.after())),
      glow_(std::max(mean_of(std::abs(after_ - before_)), 1e-30)) {
  // A half holds 11 bits, and a JPEG is wrong by a few codes.
  noise_ = 0.001F * after_ + std::max(3 * pair.code(), static_cast<float>(0.01 * glow_));
  for (const auto& [space, beauty] : pair.beauties()) beauties_[space] = as_planes(points_.of(beauty));
  if (!pair.alpha().empty()) alpha_ = as_planes(points_.of(grey(pair.alpha())))[0];
  Look others = at_no_strength(pair.job().look);
  others.glows[0].source.threshold = 0;
  has_other_light_ =
      std::abs(pair.light_of(others, points_) - as_samples(beauties_.at(others.space))).max() > 0;
}

double Objective::mean_of(const Samples& samples) const {
  return std::transform_reduce(std::begin(samples), std::end(samples), std::begin(points_.shares), 0.0);
}

double Objective::share_of_glow(const Samples& difference) const {
  return mean_of(std::abs(difference)) / glow_;
}

double Objective::loss(const Samples& shown) const {
  const Samples in_noise = std::abs(after_ - shown) / noise_;
  return mean_of(noise_ * (std::sqrt(in_noise * in_noise + 1.F) - 1.F)) / glow_;
}

Samples Objective::weights(const Samples& residual) const {
  const Samples in_noise = residual / noise_;
  return points_.shares / (noise_ * std::sqrt(in_noise * in_noise + 1.F));
}

Trial Objective::trial(Look look) const {
  Trial tried{.light = pair_.light_of(look, points_)};
  tried.look = std::move(look);
  tried.loss = loss(shown(tried));
  return tried;
}

Samples Objective::glow_in(const Trial& trial) const {
  return trial.light - (has_other_light_ ? pair_.light_of(at_no_strength(trial.look), points_)
                                         : as_samples(beauties_.at(trial.look.space)));
}

Samples Objective::compared(const Samples& light, Space space) const {
  return as_samples(
      pair_.compared({.shown = as_planes(light), .before = beauties_.at(space), .alpha = alpha_}, space));
}

void Objective::for_each(size_t count, const std::function<void(size_t)>& task) const {
  constexpr size_t most_at_once = 4;
  pair_.pool().few_at_once(count, most_at_once, task);
}

void Objective::minimise(Trial& trial, std::span<Unknown> unknowns, size_t keep_sum_of) const {
  const int most_rounds = unknowns.empty() ? 0 : 5;
  const Space space = trial.look.space;
  Samples& light = trial.light;
  Samples now = shown(trial);
  for (int round = 0; round < most_rounds; ++round) {
    // The slope of AFTER's curve, which is 0 where it clips.
    const Samples rise = 0.02F * std::abs(light) + static_cast<float>(0.001 * glow_);
    const Samples slopes = (compared(light + rise, space) - now) / rise;
    const Samples residual = after_ - now;
    light += solve(unknowns, slopes, residual, weights(residual), keep_sum_of);
    now = compared(light, space);
    const double last = std::exchange(trial.loss, loss(now));
    if (std::abs(last - trial.loss) < 0.005 * last) break;
  }
}

}  // namespace glow
