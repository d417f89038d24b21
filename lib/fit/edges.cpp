#include "fit/edges.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace glow {
namespace {

/// Across and down, as a share of the brightness, so that a few lights do not outweigh all else.
std::array<float, 2> contrast_at(const RgbPlanes& picture, int x, int y) {
  const Plane& green = picture[1];
  const auto at = [&](int dx, int dy) {
    return green.row<const float>(y + dy)[x + dx - green.box().x.begin] + 0.02F;
  };
  return {(at(1, 0) - at(0, 0)) / (at(1, 0) + at(0, 0)), (at(0, 1) - at(0, 0)) / (at(0, 1) + at(0, 0))};
}

}  // namespace

Edges::Edges(const RgbPlanes& picture)
    : reach_(std::min({32, picture[1].box().width() / 4, picture[1].box().height() / 4})) {
  constexpr int rows = 100;
  constexpr int marks_in_a_row = 6;
  const Box inner = picture[1].box().grown(-reach_ - 1);
  for (int y = inner.y.begin; y < inner.y.end; y += std::max(1, inner.height() / rows)) {
    const auto strength = [&](int x) {
      const auto [across, down] = contrast_at(picture, x, y);
      return std::abs(across) + std::abs(down);
    };
    for (const Range columns : cut(inner.x, std::max(8, inner.width() / marks_in_a_row))) {
      const int x = std::ranges::max(std::views::iota(columns.begin, columns.end), {}, strength);
      marks_.push_back({{x, y}, contrast_at(picture, x, y)});
    }
  }
}

double Edges::correlation(const RgbPlanes& other, SamplePoints::Pixel shift) const {
  double product = 0;
  double own_energy = 1e-20;
  double other_energy = 1e-20;
  for (const auto& [pixel, own] : marks_) {
    const auto [across, down] = contrast_at(other, pixel.x + shift.x, pixel.y + shift.y);
    product += own[0] * across + own[1] * down;
    own_energy += own[0] * own[0] + own[1] * own[1];
    other_energy += across * across + down * down;
  }
  return product / std::sqrt(own_energy * other_energy);
}

SamplePoints::Pixel Edges::shift_in(const RgbPlanes& other) const {
  // A pattern that repeats matches itself at many shifts, and a halo can hide its light's own edge.
  double best = std::max(correlation(other) + 0.2, 0.6);
  SamplePoints::Pixel shift{};
  for (int y = -reach_; y <= reach_; ++y) {
    for (int x = -reach_; x <= reach_; ++x) {
      if (const double own = correlation(other, {x, y}); own > best) {
        best = own;
        shift = {x, y};
      }
    }
  }
  return shift;
}

}  // namespace glow
