#include "fit/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "fit/score.h"
#include "io/module.h"

namespace glow {
namespace {

using Pixel = SamplePoints::Pixel;

constexpr int decades = 4;

Pixel brightest_in(const Plane& plane) {
  Pixel place{};
  float peak = -1;
  for (int y = plane.box().y.begin; y < plane.box().y.end; ++y) {
    const auto row = plane.row<const float>(y);
    if (const auto largest = std::ranges::max_element(row); *largest > peak) {
      peak = *largest;
      place = {plane.box().x.begin + static_cast<int>(largest - row.begin()), y};
    }
  }
  return place;
}

/// The mean of `after` less `before`, over the channels and round a circle.
double glow_at(const RgbPlanes& before, const RgbPlanes& after, Pixel centre, double radius) {
  constexpr int directions = 720;
  const Box& box = before[0].box();
  double sum = 0;
  int count = 0;
  for (int direction = 0; direction < directions; ++direction) {
    const double angle = 2 * std::numbers::pi * direction / directions;
    const int x = centre.x + static_cast<int>(std::lround(radius * std::cos(angle)));
    const int y = centre.y + static_cast<int>(std::lround(radius * std::sin(angle)));
    for (size_t c = 0; c < 3 && box.x.contains(x) && box.y.contains(y); ++c, ++count)
      sum += after[c].row<float>(y)[x - box.x.begin] - before[c].row<float>(y)[x - box.x.begin];
  }
  return count > 0 ? sum / count : 0;
}

class Chart {
 public:
  explicit Chart(const Box& box)
      : plot_{{box.x.begin + 70, box.x.end - 20}, {box.y.begin + 16, box.y.end - 32}} {
    for (Plane& plane : colour_) plane = Plane::zeros(SampleType::float32, box);
  }

  const Box& plot() const { return plot_; }
  const RgbPlanes& colour() const { return colour_; }

  void fill(const Box& box, const Rgb& light) const {
    for (size_t c = 0; c < 3; ++c) colour_[c].paste(Plane::filled(static_cast<float>(light[c]), box));
  }

  void label(const std::string& text, int x, int y) const {
    const Plane drawn = formats_module().draw_text(text, Box{{0, 66}, {0, 20}}.moved(x, y));
    for (const Plane& plane : colour_) plane.paste(drawn);
  }

  /// `rows` has the curve's row for each column of the plot.
  void curve(std::span<const int> rows, int half_width, const Rgb& light) const {
    for (size_t i = 1; i < rows.size(); ++i) {
      const auto [top, bottom] = std::minmax(rows[i - 1], rows[i]);
      const int x = plot_.x.begin + static_cast<int>(i);
      const Box piece = overlap(Box{{x, x + 1}, {top, bottom + 1}}.grown(half_width), plot_);
      if (!piece.empty()) fill(piece, light);
    }
  }

 private:
  Box plot_;
  RgbPlanes colour_;
};

}  // namespace

RgbPlanes draw_profile(const RgbPlanes& before, const RgbPlanes& target, const RgbPlanes& match,
                       const Box& box) {
  const Chart chart(box);
  const Box& plot = chart.plot();
  const Pixel centre = brightest_in(distance(before, match));
  const double furthest = std::max({before[0].box().width() / 2, before[0].box().height() / 2, 2});
  std::array<std::vector<double>, 2> glows;
  for (int x = 0; x < plot.width(); ++x) {
    const double radius = std::pow(furthest, 1.0 * x / plot.width());
    glows[0].push_back(glow_at(before, target, centre, radius));
    glows[1].push_back(glow_at(before, match, centre, radius));
  }
  const double top =
      std::ceil(std::log10(std::max({std::ranges::max(glows[0]), std::ranges::max(glows[1]), 1e-20})));

  constexpr Rgb faint{0.04, 0.04, 0.04};
  for (int decade = 0; decade <= decades; ++decade) {
    const int y = plot.y.begin + decade * plot.height() / decades;
    chart.fill({plot.x, {y, y + 1}}, faint);
    chart.label(fmt::format("{:g}", std::pow(10.0, top - decade)), box.x.begin, y - 10);
  }
  for (int radius = 1; radius < furthest; radius *= 4) {
    const int x = plot.x.begin + static_cast<int>(plot.width() * std::log(radius) / std::log(furthest));
    chart.fill({{x, x + 1}, plot.y}, faint);
    chart.label(fmt::format("{} px", radius), x - 12, plot.y.end + 8);
  }
  for (size_t i = 0; i < glows.size(); ++i) {
    std::vector<int> rows;
    for (const double glow : glows.at(i))
      rows.push_back(plot.y.begin +
                     static_cast<int>((top - std::log10(std::max(glow, 1e-30))) * plot.height() / decades));
    chart.curve(rows, i == 0 ? 3 : 1, i == 0 ? Rgb{0.8, 0.8, 0.8} : Rgb{1, 0.2, 0});
  }
  return chart.colour();
}

}  // namespace glow
