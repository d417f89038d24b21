#include "image/primaries.h"

#include <algorithm>
#include <cmath>

namespace glow {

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

namespace {

Matrix diagonal(const Rgb& v) { return {{{v[0], 0, 0}, {0, v[1], 0}, {0, 0, v[2]}}}; }

Rgb white_xyz(const Primaries& p) { return {double{p[6]} / p[7], 1, (1.0 - p[6] - p[7]) / p[7]}; }

Matrix to_xyz(const Primaries& p) {
  const Matrix corners{
      {{p[0], p[2], p[4]}, {p[1], p[3], p[5]}, {1.0 - p[0] - p[1], 1.0 - p[2] - p[3], 1.0 - p[4] - p[5]}}};
  return corners * diagonal(inverse(corners) * white_xyz(p));
}

}  // namespace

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

bool alike(const Primaries& a, const Primaries& b) {
  const auto is_near = [](double x, double y) { return std::abs(x - y) < 2e-3; };
  return std::ranges::equal(conversion_matrix(a, b), identity_matrix,
                            [&](const Rgb& x, const Rgb& y) { return std::ranges::equal(x, y, is_near); });
}

bool is_usable(const Primaries& primaries) {
  return std::ranges::all_of(conversion_matrix(primaries, rec709_primaries), [](const Rgb& row) {
    return std::abs(row[0]) + std::abs(row[1]) + std::abs(row[2]) < 100;
  });
}

Primaries primaries_behind(const Matrix& matrix, const Primaries& to) {
  return primaries_in(to_xyz(to) * matrix);
}

Primaries primaries_in(const Matrix& matrix) {
  Primaries primaries{};
  for (size_t i = 0; i < 4; ++i) {
    const auto [x, y, z] = matrix * (i < 3 ? identity_matrix[i] : Rgb{1, 1, 1});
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
