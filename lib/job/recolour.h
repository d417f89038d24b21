#pragma once

#include <string>

#include "engine/samples.h"
#include "io/module.h"

namespace glow {

/// Takes colour of one type from one space to another. Primaries are converted only where both spaces name
/// them.
class Recolour {
 public:
  /// With a `view`, that takes the place of `to`.
  Recolour(const ColourSpace& from, SampleType type, const ColourSpace& to, const std::string& view = "");

  /// Half or float. What needs no conversion is returned as it is.
  Colour operator()(const Colour& colour) const;

 private:
  Decoder decode_;
  ColourTransform ocio_decode_;
  Matrix primaries_ = identity_matrix;
  Curve encode_;
  ColourTransform ocio_encode_;
};

/// One of our own spaces, or else one of OpenColorIO's.
ColourSpace find_colour_space(const std::string& name);

}  // namespace glow
