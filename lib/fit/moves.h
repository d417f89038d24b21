#pragma once

#include <span>

#include "fit/dials.h"
#include "fit/objective.h"

namespace glow {

/// Whether the fit chooses each Gaussian's weight. Otherwise their proportions are given, or there are taps.
bool has_free_weights(const Look& look, const Held& held);

/// The looks' trials, each at the strength and the tint that suit it best. The glow is linear in both, so
/// that takes no further rendering.
std::vector<Trial> scaled_trials(std::span<const Look> looks, const Objective& objective, const Held& held);

/// How the light changes with each Gaussian's strength and each dial, near one look. Making it takes a
/// rendering for each of those, so it is used for several Gauss-Newton steps, which take one.
class LinearModel {
 public:
  /// It has `more_octaves` Gaussians beyond each end of those of the look.
  LinearModel(Trial at, std::vector<Dial> dials, int more_octaves, const Objective& objective,
              const Held& held);

  /// The trial at which it was made. Every other that it is given must have as many Gaussians.
  const Trial& origin() const { return origin_; }

  /// Up to so many steps down the loss. Never gives a worse trial.
  Trial descend(Trial from, int most_steps) const;
  /// The best of `from` and `others`, once the weights and the dials have adapted to each. Another has to
  /// be better by this share of the loss.
  Trial best_of(const Trial& from, std::span<const Look> others, double margin) const;
  /// The gain on the beauty that would help most, if a look could have one, and the loss that would be left.
  std::pair<double, double> with_exposure() const;

 private:
  /// The Gaussians' strengths, then the dials' positions, each of which may go this share of its reach, and
  /// then the factors of the whole glow.
  std::vector<Unknown> unknowns_at(const Trial& from, double trust) const;
  /// The look at the model's minimum, with the light and the loss that the model expects of it.
  Trial predict(const Trial& from, double trust) const;

  Trial origin_;
  std::vector<Dial> dials_;
  const Objective& objective_;
  const Held& held_;
  /// For a unit of strength, and of position.
  std::vector<Samples> octave_effects_;
  std::vector<Samples> dial_effects_;
};

}  // namespace glow
