#include "fit/samples.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace glow {
namespace {

/// Says which of a run of things to take, each with its own chance, so that they are evenly spread. One is
/// taken where the running total of the chances passes a mark. There is a mark in each unit, at a place that
/// varies so that no pattern in the picture can line up with them.
class Lottery {
 public:
  bool takes(double chance) {
    total_ += chance;
    if (total_ <= mark_) return false;
    ++taken_;
    mark_ = taken_ + std::fmod(taken_ * std::numbers::phi, 1.0);
    return true;
  }

 private:
  double total_ = 0;
  double mark_ = 0.5;
  int taken_ = 0;
};

}  // namespace

void SamplePoints::gather(std::span<const Plane> colour, Samples& samples) const {
  const Range rows = colour[0].box().y;
  const auto first_in = [&](int row) {
    return std::ranges::lower_bound(pixels, row, {}, &Pixel::y) - pixels.begin();
  };
  for (size_t i = first_in(rows.begin), end = first_in(rows.end); i < end; ++i) {
    for (size_t c = 0; c < 3; ++c)
      samples[c * pixels.size() + i] =
          colour[c].row<float>(pixels[i].y)[pixels[i].x - colour[c].box().x.begin];
  }
}

Samples SamplePoints::of(const RgbPlanes& colour) const {
  Samples samples(shares.size());
  gather(colour, samples);
  return samples;
}

SamplePoints choose_points(const Plane& importance) {
  constexpr double wanted_pixels = 12'000;
  constexpr double wanted_strips = 48;
  constexpr int strip_height = 8;
  const Box& box = importance.box();
  const auto area = static_cast<double>(box.area());
  const double mean = std::max(sum_of(importance) / area, 1e-30);
  const auto chance_of = [&](double usual, double own) {
    return std::min(1.0, usual * (1 + own / mean) / 2);
  };
  SamplePoints points;
  std::vector<float> shares;
  Lottery strips;
  Lottery pixels;
  for (const Range rows : cut(box.y, strip_height)) {
    const Plane strip = importance.cropped({box.x, rows});
    const double strip_chance = chance_of(wanted_strips * strip_height / box.height(),
                                          sum_of(strip) / static_cast<double>(strip.box().area()));
    if (!strips.takes(strip_chance)) continue;
    points.strips.push_back(rows);
    for (int y = rows.begin; y < rows.end; ++y) {
      for (int x = box.x.begin; const float value : strip.row<const float>(y)) {
        if (const double chance = chance_of(wanted_pixels / area / strip_chance, value);
            pixels.takes(chance)) {
          points.pixels.push_back({x, y});
          shares.push_back(static_cast<float>(1 / (3 * area * chance * strip_chance)));
        }
        ++x;
      }
    }
  }
  points.shares.resize(3 * shares.size());
  for (size_t c = 0; c < 3; ++c) std::ranges::copy(shares, &points.shares[c * shares.size()]);
  return points;
}

RgbPlanes as_planes(const Samples& samples) {
  const size_t count = samples.size() / 3;
  RgbPlanes row;
  for (size_t c = 0; c < 3; ++c) {
    row[c] = Plane(SampleType::float32, {{0, static_cast<int>(count)}, {0, 1}});
    std::copy_n(&samples[c * count], count, row[c].row<float>(0).begin());
  }
  return row;
}

Samples as_samples(const RgbPlanes& row) {
  const size_t count = row[0].box().width();
  Samples samples(3 * count);
  for (size_t c = 0; c < 3; ++c) std::ranges::copy(row[c].row<const float>(0), &samples[c * count]);
  return samples;
}

double sum_of(const Plane& floats) {
  double sum = 0;
  for (int y = floats.box().y.begin; y < floats.box().y.end; ++y)
    sum += std::reduce(floats.row<const float>(y).begin(), floats.row<const float>(y).end(), 0.0);
  return sum;
}

}  // namespace glow
