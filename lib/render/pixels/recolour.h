#pragma once

#include <string>
#include <vector>

#include "image/colour_space.h"
#include "image/view.h"
#include "render/pixels/samples.h"

namespace glow {

/// Takes colour of one type from one space to another. Primaries are converted only where both spaces name
/// them.
class Recolour {
 public:
  /// With a `view`, the colour goes through that to its display, and from there to `to`.
  Recolour(const ColourSpace& from, SampleType type, const ColourSpace& to,
           const std::optional<DisplayView>& view = std::nullopt);

  /// Half or float. What needs no conversion is returned as it is.
  RgbPlanes operator()(const RgbPlanes& colour) const;
  /// Whether it returns halves and floats as they are.
  bool is_identity() const { return is_identity_; }
  /// Whether a stored 0 is sure to stay 0.
  bool keeps_black() const { return keeps_black_; }
  /// What a stored 1 becomes.
  float white() const { return white_; }

 private:
  void add_decoding(const ColourSpace& from, SampleType type);
  void add_conversion(const ColourSpace& from, SampleType type, const ColourSpace& to);

  std::vector<ColourTransform> steps_;
  float white_ = 1;
  bool is_identity_ = false;
  bool keeps_black_ = false;
};

}  // namespace glow
