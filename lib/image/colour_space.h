#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace glow {

using Rgb = std::array<double, 3>;
/// Rows that give red, green and blue.
using Matrix = std::array<Rgb, 3>;

constexpr Matrix identity_matrix{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// CIE x and y of red, green, blue and white.
using Primaries = std::array<float, 8>;

constexpr Primaries rec709_primaries{0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F};
constexpr Primaries aces_primaries{0.7347F, 0.2653F, 0, 1, 0.0001F, -0.077F, 0.32168F, 0.33767F};

/// How stored values relate to linear light.
struct Curve {
  enum class Kind { linear, power, cineon };
  Kind kind = Kind::linear;
  /// A power curve stores slope × v up to v = toe, and (1 + offset) × v^(1 / gamma) − offset above.
  double gamma = 1;
  double offset = 0;
  double toe = 0;
  double slope = 1;

  bool operator==(const Curve&) const = default;
};

struct ColourSpace {
  std::string name = "linear";
  Curve curve;
  /// Absent where the file does not say, which is taken as Rec. 709.
  std::optional<Primaries> primaries;
  /// Only OpenColorIO knows what `name` means.
  bool needs_ocio = false;

  bool is_linear() const { return !needs_ocio && curve.kind == Curve::Kind::linear; }
  /// The space that decoding this one gives.
  ColourSpace linear() const;
};

/// One of the spaces known here, under any of its usual spellings.
std::optional<ColourSpace> known_colour_space(std::string_view name);
ColourSpace srgb_space();
ColourSpace gamma_space(double gamma);

/// False for primaries that span no colours, as a damaged header may hold.
bool is_usable(const Primaries& primaries);
/// The primaries of the space that `matrix` converts to the primaries `to`.
Primaries primaries_behind(const Matrix& matrix, const Primaries& to);
Rgb luminance_weights(const Primaries& primaries);
/// Linear colour from one set of primaries to another, white staying white (Bradford).
Matrix conversion_matrix(const Primaries& from, const Primaries& to);

}  // namespace glow
