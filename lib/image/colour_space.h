#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "image/curve.h"
#include "image/plane.h"
#include "image/primaries.h"

namespace glow {

/// What every format's colour label comes to: primaries and a curve.
struct ColourSpace {
  Curve curve;
  /// Absent where the file does not say, which is taken as Rec. 709.
  std::optional<Primaries> primaries;
  /// What a Radiance file's values have been multiplied by.
  double exposure = 1;
  /// The ICC profile that this was read from, or empty.
  std::string profile;
  /// Where only OpenColorIO knows the curve, its name for the space. The primaries are those that it decodes
  /// to.
  std::string ocio_name;
  /// With that name: makes the transform to linear light, or from it.
  ColourTransform (*ocio_transform)(const ColourSpace& space, bool decode) = nullptr;

  bool needs_ocio() const { return !ocio_name.empty(); }
  bool is_linear() const { return !needs_ocio() && curve.kind == Curve::Kind::linear; }
  /// Whether an ordinary ICC profile can describe it.
  bool suits_a_profile() const {
    return !needs_ocio() && curve.is_full_range() && !curve.is_hdr() && curve.kind != Curve::Kind::cineon;
  }
  Primaries gamut() const { return primaries.value_or(rec709_primaries); }
  /// The space that decoding this one gives.
  ColourSpace linear() const { return is_linear() ? *this : ColourSpace{{}, primaries, exposure}; }
  /// For people: "sRGB", or "gamma1.8 in ProPhoto".
  std::string name() const;
};

ColourSpace srgb_space();

/// Whether the same stored values are the same picture in both, but for rounding in a label.
bool alike(const ColourSpace& a, const ColourSpace& b);

/// The well-known primaries that are like these, else these.
Primaries standardised(const Primaries& primaries);

/// One of the spaces known here, under any of its usual spellings or its Color Interop ID.
std::optional<ColourSpace> known_colour_space(std::string_view name);
/// Such as "lin_ap1_scene". Absent for a space that has none.
std::optional<std::string> interop_id(const ColourSpace& space);

/// The codes of ITU-T H.273, as PNG's cICP has them.
struct Cicp {
  int primaries;
  int transfer;
  bool is_full_range = true;
};

/// For samples of `bits`. Absent for codes that are unknown here, or that mean "unspecified".
std::optional<ColourSpace> space_of(const Cicp& codes, int bits);
std::optional<Cicp> cicp_of(const ColourSpace& space);

}  // namespace glow
