#pragma once

#include <string>
#include <variant>

#include "image/plane.h"
#include "image/primaries.h"

namespace glow {

/// What a point of light becomes: a description of a convolution's kernel, which the renderer draws.
struct PointSpread {
  /// In units of a pixel's height. Angles are in degrees.
  struct Star {
    int arms;
    double angle;
    Rgb lengths;
    double sigma;
    double pixel_width;
  };
  struct Picture {
    RgbPlanes image;
    /// What each channel is resized to.
    std::array<Box, 3> places;
  };
  struct Pupil {
    /// 0 for a circle.
    int blades;
    double angle;
    /// In the place of the blades, unless it is empty.
    Plane image;
  };

  /// The pupil itself, as a light that is out of focus shows it.
  struct Iris {
    Pupil pupil;
    /// In pixels. Each channel's is multiplied by its scale.
    double radius_x;
    double radius_y;
    Rgb scales;
  };

  /// The pupil's diffraction pattern.
  struct Aperture {
    Pupil pupil;
    /// Where a circle's first dark ring would be in green light, in pixels.
    double ring_x;
    double ring_y;
    /// The pattern grows as this power of the wavelength: 1 in nature.
    double colour_spread;
  };

  std::variant<Star, Picture, Iris, Aperture> shape;
  /// Around the point, which is at 0, 0.
  Box box;
  bool is_grey;
  /// Equal only for point spreads that draw the same, so that a spectrum can be kept under it.
  std::string key;
};

}  // namespace glow
