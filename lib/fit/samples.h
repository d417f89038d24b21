#pragma once

#include <span>
#include <valarray>
#include <vector>

#include "image/plane.h"

namespace glow {

/// A value for each of some pixels: all the reds, then the greens, then the blues.
using Samples = std::valarray<float>;

/// The few pixels that stand for a picture while a look is sought.
struct SamplePoints {
  struct Pixel {
    int x;
    int y;
  };
  /// The only rows that have to be rendered.
  std::vector<Range> strips;
  /// In reading order.
  std::vector<Pixel> pixels;
  /// For each sample, the share of the picture that it stands for.
  Samples shares;

  /// Fills in those of `samples` that lie in the rows of these floats.
  void gather(std::span<const Plane> colour, Samples& samples) const;
  Samples of(const RgbPlanes& colour) const;
};

/// Half of them go where `importance` is, so that a small bright light is not missed, and half go anywhere.
/// They are the same in every run.
SamplePoints choose_points(const Plane& importance);

/// As a picture of one row, and back.
RgbPlanes as_planes(const Samples& samples);
Samples as_samples(const RgbPlanes& row);

double sum_of(const Plane& floats);

}  // namespace glow
