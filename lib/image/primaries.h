#pragma once

#include <array>

namespace glow {

using Rgb = std::array<double, 3>;
/// Rows that give red, green and blue.
using Matrix = std::array<Rgb, 3>;

constexpr Matrix identity_matrix{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// `b`, and then `a`.
Matrix operator*(const Matrix& a, const Matrix& b);
Rgb operator*(const Matrix& m, const Rgb& v);

/// CIE x and y of red, green, blue and white.
using Primaries = std::array<float, 8>;

constexpr Primaries rec709_primaries{0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F};
constexpr Primaries aces_primaries{0.7347F, 0.2653F, 0, 1, 0.0001F, -0.077F, 0.32168F, 0.33767F};
constexpr Primaries prophoto_primaries{0.7347F, 0.2653F, 0.1596F, 0.8404F,
                                       0.0366F, 0.0001F, 0.3457F, 0.3585F};

/// Whether the same values are the same colours in both, but for rounding in a label.
bool alike(const Primaries& a, const Primaries& b);
/// False for primaries that span no colours, as a damaged header may hold.
bool is_usable(const Primaries& primaries);
/// The primaries of the space that `matrix` converts to the primaries `to`.
Primaries primaries_behind(const Matrix& matrix, const Primaries& to);
/// The primaries whose red, green and blue are the columns of `matrix`, in CIE XYZ.
Primaries primaries_in(const Matrix& matrix);
Rgb luminance_weights(const Primaries& primaries);
/// Linear colour from one set of primaries to another, white staying white (Bradford).
Matrix conversion_matrix(const Primaries& from, const Primaries& to);

/// Of a matrix that has one.
Matrix inverse(const Matrix& m);

}  // namespace glow
