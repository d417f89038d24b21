#include "image/colour_space.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/text.h"

namespace glow {
namespace {

constexpr Primaries ap1{0.713F, 0.293F, 0.165F, 0.83F, 0.128F, 0.044F, 0.32168F, 0.33767F};
constexpr Curve srgb_curve{Curve::Kind::power, 2.4, 0.055, 0.0031308, 12.92};
constexpr Curve rec709_curve{Curve::Kind::power, 1 / 0.45, 0.0992968268, 0.0180539685, 4.5};

Matrix operator*(const Matrix& a, const Matrix& b) {
  Matrix product{};
  for (size_t row = 0; row < 3; ++row) {
    for (size_t column = 0; column < 3; ++column) {
      for (size_t k = 0; k < 3; ++k) product[row][column] += a[row][k] * b[k][column];
    }
  }
  return product;
}

Rgb operator*(const Matrix& m, const Rgb& v) {
  const auto dot = [&](const Rgb& row) { return row[0] * v[0] + row[1] * v[1] + row[2] * v[2]; };
  return {dot(m[0]), dot(m[1]), dot(m[2])};
}

Matrix diagonal(const Rgb& v) { return {{{v[0], 0, 0}, {0, v[1], 0}, {0, 0, v[2]}}}; }

Matrix inverse(const Matrix& m) {
  const auto cofactor = [&](size_t row, size_t column) {
    const auto at = [&](size_t down, size_t along) { return m[(row + down) % 3][(column + along) % 3]; };
    return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
  };
  const double determinant = m[0][0] * cofactor(0, 0) + m[0][1] * cofactor(0, 1) + m[0][2] * cofactor(0, 2);
  Matrix result{};
  for (size_t i = 0; i < 3; ++i) {
    for (size_t j = 0; j < 3; ++j) result[j][i] = cofactor(i, j) / determinant;
  }
  return result;
}

Rgb white_xyz(const Primaries& p) { return {double{p[6]} / p[7], 1, (1.0 - p[6] - p[7]) / p[7]}; }

Matrix to_xyz(const Primaries& p) {
  const Matrix corners{
      {{p[0], p[2], p[4]}, {p[1], p[3], p[5]}, {1.0 - p[0] - p[1], 1.0 - p[2] - p[3], 1.0 - p[4] - p[5]}}};
  return corners * diagonal(inverse(corners) * white_xyz(p));
}

/// The gamma in names such as "gamma2.2", "Gamma 2.2" and OpenImageIO's "g22_rec709_scene".
std::optional<double> gamma_in(std::string_view name) {
  if (name.starts_with("gamma")) return to_number(name.substr(5));
  const size_t digits_end = name.find("_rec709");
  if (!name.starts_with('g') || digits_end == std::string_view::npos) return std::nullopt;
  const auto tenths = to_number(name.substr(1, digits_end - 1));
  return tenths ? std::optional(*tenths / 10) : std::nullopt;
}

}  // namespace

ColourSpace ColourSpace::linear() const { return is_linear() ? *this : ColourSpace{.primaries = primaries}; }

ColourSpace srgb_space() { return {"sRGB", srgb_curve}; }

ColourSpace gamma_space(double gamma) {
  if (gamma == 1) return {};
  return {fmt::format("gamma{}", gamma), {Curve::Kind::power, gamma}};
}

std::optional<ColourSpace> known_colour_space(std::string_view name) {
  const std::vector<std::pair<ColourSpace, std::string_view>> spellings{
      {{}, "linear,raw,lin_rec709,lin_rec709_scene,lin_srgb,linear rec.709 (srgb)"},
      {srgb_space(), "srgb,srgb_rec709_scene,srgb_texture,srgb_tx,srgb - texture"},
      {{"Rec709", rec709_curve}, "rec709"},
      {{"Cineon", {Curve::Kind::cineon}}, "cineon,kodaklog,log"},
      {{"ACEScg", {}, ap1}, "acescg,lin_ap1,lin_ap1_scene"},
      {{"ACES2065-1", {}, aces_primaries}, "aces2065-1,lin_ap0,lin_ap0_scene"}};
  const std::string wanted = lower(name);
  for (const auto& [space, names] : spellings) {
    if (std::ranges::count(split(names, ','), wanted) > 0) return space;
  }
  if (const auto gamma = gamma_in(wanted); gamma && *gamma >= 0.1 && *gamma <= 10) return gamma_space(*gamma);
  return std::nullopt;
}

bool is_usable(const Primaries& primaries) {
  return std::ranges::all_of(conversion_matrix(primaries, rec709_primaries), [](const Rgb& row) {
    return std::abs(row[0]) + std::abs(row[1]) + std::abs(row[2]) < 100;
  });
}

Primaries primaries_behind(const Matrix& matrix, const Primaries& to) {
  Primaries primaries{};
  for (size_t i = 0; i < 4; ++i) {
    const auto [x, y, z] = to_xyz(to) * matrix * (i < 3 ? identity_matrix[i] : Rgb{1, 1, 1});
    primaries[2 * i] = static_cast<float>(x / (x + y + z));
    primaries[2 * i + 1] = static_cast<float>(y / (x + y + z));
  }
  return primaries;
}

Rgb luminance_weights(const Primaries& primaries) { return to_xyz(primaries)[1]; }

Matrix conversion_matrix(const Primaries& from, const Primaries& to) {
  if (from == to) return identity_matrix;
  constexpr Matrix cones{{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
  const Matrix adaptation = diagonal(cones * white_xyz(to)) * inverse(diagonal(cones * white_xyz(from)));
  return inverse(to_xyz(to)) * inverse(cones) * adaptation * cones * to_xyz(from);
}

}  // namespace glow
