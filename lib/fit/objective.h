#pragma once

#include <span>

#include "fit/image_pair.h"
#include "fit/least_squares.h"

namespace glow {

/// A look, and how well it does at the sample points.
struct Trial {
  Look look;
  /// As ImagePair::light_of() gives it.
  Samples light;
  double loss = 0;

  /// By that share of the loss, and by more than rounding could make it.
  bool is_better_than(const Trial& other, double margin) const {
    return loss < (1 - margin) * other.loss - 2e-5;
  }
};

/// How far a look is from AFTER. Errors within AFTER's noise count by their square, which averages that noise
/// out. Larger ones count by their size, so that a few pixels, of a HUD or a JPEG's ringing, decide nothing.
class Objective {
 public:
  explicit Objective(const ImagePair& pair);

  const ImagePair& pair() const { return pair_; }
  const SamplePoints& points() const { return points_; }
  // As they are compared.
  const Samples& before() const { return before_; }
  const Samples& after() const { return after_; }
  Samples shown(const Trial& trial) const { return compared(trial.light, trial.look.space); }

  Trial trial(Look look) const;
  /// The part of its light that its strength gives.
  Samples glow_in(const Trial& trial) const;
  /// Runs tasks that each render a picture, no more at once than is worth the memory.
  void for_each(size_t count, const std::function<void(size_t)>& task) const;
  double loss(const Samples& shown) const;
  /// The mean size of a difference, as a share of the glow's.
  double share_of_glow(const Samples& difference) const;
  /// Those under which least squares lessens the loss.
  Samples weights(const Samples& residual) const;

  /// Moves `unknowns`, whose effects are on the trial's light, to where the loss is least. The trial's
  /// light and loss follow, and its look is left to the caller.
  void minimise(Trial& trial, std::span<Unknown> unknowns, size_t keep_sum_of = 0) const;

 private:
  double mean_of(const Samples& samples) const;
  Samples compared(const Samples& light, Space space) const;

  const ImagePair& pair_;
  SamplePoints points_;
  Samples before_;
  Samples after_;
  double glow_ = 0;
  Samples noise_;
  /// The beauty at the sample points, as a picture of one row.
  std::map<Space, RgbPlanes> beauties_;
  Plane alpha_;
  /// Light that the strength does not give, such as that of streaks.
  bool has_other_light_ = false;
};

}  // namespace glow
