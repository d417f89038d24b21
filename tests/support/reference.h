#pragma once

#include <string>
#include <vector>

#include "support/image.h"

// The maths as it is defined, in float64, with no pyramid and nothing shared with the program.
namespace test {

struct GaussianSum {
  /// Of the widest, in pixels.
  double size;
  /// Narrowest first.
  std::vector<double> weights = std::vector<double>(6, 1);
  double strength = 0.5;
  double aspect = 1;
  std::string edge = "mirror";
};

Image exact_glow(const Image& source, const GaussianSum& sum);

/// Along x and then y, with taps centred on each pixel, at `offsets`. Between pixels is bilinear; edges
/// clamp.
Image tap_filter(const Image& image, const std::vector<double>& taps, const std::vector<double>& offsets);
Image area_average(const Image& image, int width, int height);
Image bilinear_stretch(const Image& image, int width, int height);

/// Between the pixels, whose centres are at whole numbers. There is black beyond them.
double bilinear(const Image& image, double x, double y, int channel);

/// The mean of |got − exact|, as a share of the mean of `exact`.
double mean_error(const Image& got, const Image& exact);

/// The largest of |got − exact| / (exact + 5% of the mean exact glow).
double relative_error(const Image& got, const Image& exact);

}  // namespace test
