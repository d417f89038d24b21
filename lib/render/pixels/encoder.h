#pragma once

#include "render/pixels/recolour.h"
#include "render/pixels/samples.h"

namespace glow {

/// Whole rows of the frame, in the working space.
struct ResultBand {
  /// What is to be shown, and the same without the glow. Premultiplied, where alpha is transparency.
  RgbPlanes shown;
  RgbPlanes before;
  /// The beauty's colour where it is stored straight and is not all opaque, else empty.
  RgbPlanes straight;
  /// As stored. Empty where the beauty has none.
  Plane alpha;
  /// The glow alone. Empty unless asked for.
  RgbPlanes glow;
  bool glow_is_behind = false;

  /// The glow, as if the beauty were black.
  ResultBand glow_alone() const;
};

/// How an output, in a file or in memory, stores colour and alpha.
struct Encoding {
  ColourSpace space;
  SampleType type = SampleType::float32;
  Quantisation quantisation;
  bool is_straight = false;
  /// Alpha is transparency, and viewers will apply it to the stored values, not to light.
  bool has_stored_alpha = false;
  /// In stops, before the view.
  double exposure = 0;
  std::optional<DisplayView> view;
};

/// From the working space to an output's values.
class Encoder {
 public:
  Encoder(const ColourSpace& working, const Encoding& encoding);

  /// Red, green, blue and alpha. They may still have to be given the output's type.
  std::array<Plane, 4> rgba(const ResultBand& band) const;
  RgbPlanes colour(const RgbPlanes& light) const { return recolour_(light); }
  /// An alpha of 1.
  Plane opaque(const Box& box) const;

 private:
  Encoding encoding_;
  Recolour recolour_;
  /// The light that the output's top code stands for.
  float white_;
};

}  // namespace glow
