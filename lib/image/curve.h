#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

namespace glow {

/// How stored values relate to linear light. Diffuse white is 1: that is 203 nits in PQ, and 75% in HLG.
struct Curve {
  enum class Kind { linear, power, cineon, pq, hlg, table };
  /// The light at evenly spaced stored values from 0 to 1, for red, green and blue.
  using Samples = std::array<std::vector<float>, 3>;

  Kind kind = Kind::linear;
  /// A power curve stores slope × v up to v = toe, and (1 + offset) × v^(1 / gamma) − offset above.
  double gamma = 1;
  double offset = 0;
  double toe = 0;
  double slope = 1;
  /// What the curve's 0 and 1 are stored as. Video's narrow range leaves room beyond both.
  double low = 0;
  double high = 1;
  /// For a table. They always rise.
  std::shared_ptr<const Samples> samples;

  bool is_pure_gamma() const { return kind <= Kind::power && offset == 0 && is_full_range(); }
  bool is_full_range() const { return low == 0; }
  /// It holds light far above white.
  bool is_hdr() const { return kind == Kind::pq || kind == Kind::hlg; }
};

Curve srgb_curve();
Curve rec709_curve();
Curve gamma_curve(double gamma);

/// A usual curve if one passes through the samples, else a table of them.
Curve curve_through(Curve::Samples samples);

/// Whether the two give the same picture, but for rounding in a label.
bool alike(const Curve& a, const Curve& b);

std::string name_of(const Curve& curve);

}  // namespace glow
