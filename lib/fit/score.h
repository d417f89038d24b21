#pragma once

#include <optional>

#include "fit/image_pair.h"

namespace glow {

/// How near a picture is to AFTER, over all its pixels.
struct Score {
  /// A smooth error past which a match is only rough.
  static constexpr double rough = 0.15;

  /// The mean of |AFTER - BEFORE|.
  double glow = 0;
  /// The mean error, as a share of that.
  double error = 0;
  /// In decibels, for a peak of 1. Absent where there is no error.
  std::optional<double> psnr;
  /// The first two again, for the means of blocks of pixels, in which noise and rounding cancel.
  double smooth_glow = 0;
  double smooth_error = 0;
};

Score score_of(const RgbPlanes& match, const ImagePair& pair);

/// For each pixel, the largest difference in any channel.
Plane distance(const RgbPlanes& a, const RgbPlanes& b);

}  // namespace glow
