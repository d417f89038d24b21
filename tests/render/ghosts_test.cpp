// Ghosts, the ring, and the looks that are made of the lens's effects. CMake runs the Lens suite once for
// each instruction set and device.
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "support/cli.h"
#include "support/reference.h"

namespace test::ghosts_test {
namespace {

using Lens = Cli;
using LensLooks = Cli;
using std::numbers::pi;

struct Ghost {
  double scale;
  double radius;
  double softness;
  std::array<double, 3> colour;
};

/// As docs/lens.md lists them.
std::vector<Ghost> ghosts_of(int count) {
  const std::vector<Ghost> table{
      {-0.6, 0.11, 0.08, {0.45, 1.1, 1.45}},  {-1.15, 0.045, 0.1, {1.6, 0.95, 0.45}},
      {0.45, 0.11, 0.1, {1.25, 0.5, 1.25}},   {-0.25, 0.11, 0.2, {0.6, 1.6, 0.8}},
      {-1.5, 0.11, 0.12, {0.7, 0.7, 1.6}},    {0.72, 0.045, 0.15, {1.35, 1.2, 0.45}},
      {-0.85, 0.045, 0.3, {1.55, 0.6, 0.85}}, {1.3, 0.11, 0.25, {0.5, 1.35, 1.15}}};
  std::vector<Ghost> ghosts;
  for (int k = 0; k < count; ++k)
    ghosts.emplace_back(table[k % 8]).scale *= std::pow(0.83, std::floor(k / 8.0));
  return ghosts;
}

/// Of a light of 1 at the centre of one pixel. With `blades`, a side faces right.
Image exact_ghosts(int width, int height, int light_x, int light_y, int count, int blades) {
  Image sum(width, height);
  double weights = 0;
  for (const Ghost& ghost : ghosts_of(count)) weights += std::pow(std::abs(ghost.scale) * ghost.radius, 1.5);
  for (const Ghost& ghost : ghosts_of(count)) {
    const double size = std::abs(ghost.scale) * ghost.radius;
    const double radius = size * height;
    const double sigma = std::max(ghost.softness * size, 0.0045) * height;
    const double x0 = width / 2.0 + ghost.scale * (light_x + 0.5 - width / 2.0) - 0.5;
    const double y0 = height / 2.0 + ghost.scale * (light_y + 0.5 - height / 2.0) - 0.5;
    // The shape is drawn twice as fine as the pixels, around its own centre.
    const int half = static_cast<int>(2 * (radius + 5 * sigma));
    const Image shape(2 * half + 1, 2 * half + 1, "Y", [&](int x, int y, int) {
      const double sign = ghost.scale < 0 ? -1 : 1;
      const double angle = std::atan2(sign * (y - half), sign * (x - half));
      const double edge =
          blades == 0 ? 1 : std::cos(pi / blades) / std::cos(std::remainder(angle, 2 * pi / blades));
      return std::clamp(2 * radius * edge - std::hypot(x - half, y - half) + 0.5, 0.0, 1.0);
    });
    const Image soft =
        exact_glow(shape, {2 * sigma, {1}, 4 * std::pow(size, 1.5) / weights / shape.sum(), 1, "black"});
    for (int y = std::max(static_cast<int>(y0) - half / 2, 0); y < std::min<double>(y0 + half / 2.0, height);
         ++y) {
      for (int x = std::max(static_cast<int>(x0) - half / 2, 0); x < std::min<double>(x0 + half / 2.0, width);
           ++x) {
        for (int c = 0; c < 3; ++c)
          sum.at(x, y, c) += ghost.colour.at(c) * bilinear(soft, half + 2 * (x - x0), half + 2 * (y - y0), 0);
      }
    }
  }
  return sum;
}

TEST_F(Lens, GhostsFollowTheirFormula) {
  for (const auto& [width, height, x, y, count, blades] :
       {std::array{400, 240, 110, 70, 10, 0}, {700, 560, 0, 300, 4, 5}, {330, 330, 190, 140, 8, 6}}) {
    const std::string shape = blades > 0 ? fmt::format("--aperture {}", blades) : "";
    const Image got = glow_of(dot(width, height, x, y),
                              fmt::format("--strength 0 --ghost-strength 1 --ghosts {} {}", count, shape));
    EXPECT_LE(mean_error(got, exact_ghosts(width, height, x, y, count, blades)), 0.02) << width;
  }
}

TEST_F(Lens, GhostsHoldTheirEnergyWhereverInAPixelTheLightIs) {
  for (int x = 150; x < 154; ++x)
    EXPECT_NEAR(
        glow_of(dot(320, 300, x, 140), "--strength 0 --ghost-strength 0.25 --ghosts 8 --dispersion 0.1")
            .sum(),
        0.75, 0.003);
}

TEST_F(Lens, TheRingFollowsItsFormula) {
  for (const auto& [width, height, left, top] : {std::array{300, 200, 40, 50}, {501, 501, 250, 250}}) {
    const Image exact(width, height, "R,G,B", [&](int x, int y, int c) {
      const double radius = 0.47 - 0.02 * c;
      const double r = std::hypot(x + 0.5 - width / 2.0, y + 0.5 - height / 2.0) / height;
      const double opposite = std::hypot(width - 1 - x - left, height - 1 - y - top) / height;
      const auto bell = [](double z) { return std::exp(-z * z / 2); };
      return bell((r - radius) / 0.018) / (std::pow(2 * pi, 1.5) * radius * 0.018 * height * height) *
             bell(opposite / 0.25) / bell(radius / 0.25);
    });
    EXPECT_LE(mean_error(glow_of(dot(width, height, left, top), "--strength 0 --ring-strength 1"), exact),
              0.02)
        << width;
  }
}

TEST_F(Lens, GlareLeavesTheFrameUnlessAnEdgeOrAnOldLookSaysOtherwise) {
  const Image light = dot(80, 60, 70, 5);
  const std::string streaks =
      "--strength 0 --streak-strength 1 --streaks 4 --streak-angle 30 --streak-length 60px ";
  write_text("old.toml", "version = 1\nstrength = 0");
  EXPECT_EQ(largest_difference(glow_of(light, streaks), glow_of(light, streaks + "--edge black")), 0);
  EXPECT_LT(glow_of(light, streaks).sum(), 2.5);
  EXPECT_EQ(largest_difference(glow_of(light, "--look old.toml " + streaks),
                               glow_of(light, streaks + "--edge mirror")),
            0);
  EXPECT_NEAR(glow_of(light, "--strength 1 --streaks 4 --streak-strength 0").sum(), 3, 0.01);
}

TEST_F(Lens, TheEyeFitsItsPointSpreadAndHalationIsRed) {
  const Image eye = glow_of(dot(900, 1080, 30, 540), "--look eye");
  const double degrees_a_pixel = 25.0 / 1080;
  for (const int distance : {3, 5, 9, 20, 50, 130, 400, 800}) {
    const double angle = distance * degrees_a_pixel + 0.02;
    const double exact = (0.478 * 20.91 / std::pow(angle, 3) + 0.138 * 72.37 / (angle * angle)) *
                         std::pow(degrees_a_pixel * pi / 180, 2);
    EXPECT_NEAR(eye.at(30 + distance, 540, 0) / exact, 1, 0.07) << distance;
  }
  const Image halation = glow_of(dot(200, 200, 100, 100), "--look halation");
  EXPECT_NEAR(halation.only("R").sum(), 0.05, 1e-4);
  EXPECT_NEAR(halation.only("G").sum(), 0.015, 1e-4);
  EXPECT_EQ(halation.only("B").peak(), 0);
}

TEST_F(LensLooks, AreTheSamePictureAtAnyResolutionAndPixelAspect) {
  const auto scene = [](int width, int height) {
    return Image(width, height, "R,G,B", [&](int x, int y, int c) {
      const auto lamp = [&](double u, double v) {
        return std::exp(
            -std::pow(std::hypot(((x + 0.5) / width - u) * 1.5, (y + 0.5) / height - v) / 0.02, 2));
      };
      return 12 * lamp(0.3, 0.3) + (4 + c) * lamp(0.8, 0.6);
    });
  };
  for (const std::string look : {"rays", "ghosts", "eye", "halation", "cinema"}) {
    const Image small = glow_of(scene(360, 240), "--look " + look);
    EXPECT_LE(mean_error(area_average(glow_of(scene(1440, 960), "--look " + look), 360, 240), small), 0.03)
        << look;
    const Image squeezed =
        glow_of(scene(360, 480).with("PixelAspectRatio", std::vector{2.F}), "--look " + look);
    EXPECT_LE(mean_error(area_average(squeezed, 360, 240), small), 0.03) << look;
  }
}

}  // namespace
}  // namespace test::ghosts_test
