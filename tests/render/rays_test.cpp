// CMake runs the Lens suite once for each instruction set and device.
#include <fmt/format.h>

#include <cmath>

#include "support/cli.h"
#include "support/reference.h"

namespace test::rays_test {
namespace {

using Lens = Cli;
using Rays = Cli;

/// A sun behind slats, and a small lamp.
Image sun_and_lamp(int width, int height) {
  return Image(width, height, "R,G,B", [&](int x, int y, int c) {
    const double u = (x + 0.5) / height;
    const double v = (y + 0.5) / height;
    const double sun = std::clamp((0.15 - std::hypot(u - 0.6, v - 0.4)) * height, 0.0, 1.0);
    const double slats = std::clamp(std::sin(60 * u) * height / 60 + 0.5, 0.0, 1.0);
    return sun * slats * (6 - c) +
           (30 + 10 * c) * std::exp(-std::pow(std::hypot(u - 1.1, v - 0.8) / 0.015, 2));
  });
}

struct Shafts {
  double x;
  double y;
  double length = 0.4;
  double radius = INFINITY;
  double variation = 0;
  double dispersion = 0;
};

double pattern(double angle, double variation) {
  double noise = 0;
  for (int k = 1; const int wave : {5, 7, 8, 11, 14, 18, 23, 29, 37, 47, 60, 77}) {
    noise += std::sin(wave * angle + k * k) / std::sqrt(6);
    ++k;
  }
  return std::exp(variation * noise - variation * variation / 2);
}

/// The mean error as a share of the mean, by the formula of docs/lens.md, on a lattice of the pixels.
double error_of_rays(const Image& got, const Image& light, const Shafts& shafts) {
  const auto [left, top, width, height] = light.data;
  const Image source =
      exact_glow(light, {std::max(std::hypot(width, height) / 1000, 0.6), {1}, 1, 1, "black"});
  double error = 0;
  double total = 0;
  const int stride = height / 30 | 1;
  for (int y = 1; y < height; y += stride) {
    for (int x = 2; x < width; x += stride) {
      const double dx = x + 0.5 - shafts.x * width;
      const double dy = y + 0.5 - shafts.y * height;
      const double r = std::hypot(dx, dy);
      const double hold = std::min(std::pow(r / (0.12 * height), 2), 1.0);
      const int steps = static_cast<int>(2 * r) + 1;
      for (const int c : {0, 2}) {
        const double length = shafts.length * height * std::pow(1 + shafts.dispersion, 1 - c);
        double sum = 0;
        for (int step = 0; step < steps; ++step) {
          const double share = (step + 0.5) / steps;
          sum += std::exp(-share * r / length - std::pow((1 - share) * r / (shafts.radius * height), 2)) *
                 bilinear(source, x - share * dx, y - share * dy, c) / steps;
        }
        const double exact = sum * std::lerp(1, pattern(std::atan2(dy, dx), shafts.variation), hold);
        error += std::abs(got.at(x, y, c) - exact);
        total += exact;
      }
    }
  }
  return error / total;
}

const std::string rays_alone = "--strength 0 --ray-strength 1 ";

TEST_F(Lens, RaysFollowTheirFormula) {
  for (const auto& [height, shafts] :
       std::vector<std::pair<int, Shafts>>{{180, {0.34, 0.4}},
                                           {180, {-0.4, -0.7, 0.8}},
                                           {180, {1, 0.5, 0.1, INFINITY, 0, 0.5}},
                                           {400, {0.3, 0.45, 0.45, 0.1, 0.5}},
                                           {1000, {0.36, 0.35}}}) {
    const Image light = sun_and_lamp(height * 16 / 9, height);
    const std::string options =
        fmt::format("--rays={},{} --ray-length {}% --ray-radius {} --ray-variation {} --dispersion {}",
                    shafts.x, shafts.y, 100 * shafts.length,
                    std::isinf(shafts.radius) ? "none" : fmt::format("{}%", 100 * shafts.radius),
                    shafts.variation, shafts.dispersion);
    EXPECT_LE(error_of_rays(glow_of(light, rays_alone + options), light, shafts), 0.02) << height << options;
  }
}

TEST_F(Lens, ARayIsSmoothAndDoesNotFlickerAsItsLightMoves) {
  std::vector<double> energies;
  for (int frame = 0; frame < 6; ++frame) {
    const Image got = glow_of(dot(300, 200, 250 + frame / 2, 150 + (frame + 1) / 2, 100),
                              rays_alone + "--rays 0.1,0.1 --ray-length 3%");
    energies.push_back(got.sum());
  }
  EXPECT_LE(std::ranges::max(energies) / std::ranges::min(energies), 1.03);

  const Image along = glow_of(dot(401, 41, 40, 20, 100), rays_alone + "--rays 0,0.5 --ray-length 100px");
  for (int x = 46; x < 400; ++x) EXPECT_LT(along.at(x + 1, 20, 0), along.at(x, 20, 0)) << x;
}

Image lamps(const std::vector<std::array<double, 3>>& places) {
  return Image(320, 200, "R,G,B", [&](int x, int y, int) {
    double sum = 0;
    for (const auto& [u, v, gain] : places)
      sum += gain * std::exp(-std::pow(std::hypot(x + 0.5 - u, y + 0.5 - v) / 4, 2));
    return sum;
  });
}

TEST_F(Lens, TheAutomaticCentreIsTheBrightestLightAndFadesToTheNext) {
  const auto rays = [&](const Image& light, const std::string& centre) {
    return glow_of(light, rays_alone + "--ray-radius 10% --rays " + centre);
  };
  for (const double x : {80.0, 80.3, 80.6, 81.1}) {
    const Image light = lamps({{x, 50, 10}, {240, 150, 8}});
    EXPECT_LE(mean_error(rays(light, "auto"), rays(light, fmt::format("{},0.25", x / 320))), 0.01) << x;
  }
  Image before;
  for (int step = 0; step <= 12; ++step) {
    const Image now = rays(lamps({{80, 50, 10}, {240, 150, 8.8 + 0.2 * step}}), "auto");
    EXPECT_LE(step > 0 ? mean_error(now, before) : 0, 0.4) << step;
    before = now;
  }
  // Of many equal lights, some cast the rays, and not the dark between them.
  const Image equal = lamps({{40, 40, 10}, {280, 40, 10}, {40, 160, 10}, {280, 160, 10}, {160, 168, 10}});
  EXPECT_GT(rays(equal, "auto").sum(), 0.5 * rays(equal, "0.125,0.2").sum());
  EXPECT_EQ(rays(flat(30, 20, 0), "auto").peak(), 0);
}

TEST_F(Lens, RaysAndGhostsTakeAnyShapeOfPicture) {
  for (const auto& [width, height] : {std::pair{1, 1}, {2, 700}, {9000, 3}}) {
    for (const std::string options :
         {"--rays auto --ray-radius 1px --ray-length 0.001px", "--rays=-20,20 --ray-length 1000%",
          "--rays 0,0 --ghosts 32 --ring-strength 1"}) {
      const Image got = glow_of(noise(width, height), options);
      EXPECT_TRUE(std::isfinite(got.sum()) && std::ranges::min(got.samples) >= 0) << width << options;
    }
  }
}

TEST_F(Rays, TheCentreMayBeAnimatedAndIsRecorded) {
  save("b.exr", lamps({{100, 100, 5}}));
  const Image between = glow("b.exr --rays '10:0.2,-0.5;20:0.6,0.5' --frame 15", "first.exr");
  EXPECT_EQ(largest_difference(between, glow("b.exr --rays 0.4,0")), 0);
  EXPECT_EQ(largest_difference(between, glow("b.exr --look first.exr --frame 15")), 0);
  write_text("l.toml", "version = 2\nrays = [0.4, 0]");
  EXPECT_EQ(largest_difference(between, glow("b.exr --look l.toml")), 0);
  EXPECT_EQ(largest_difference(glow("b.exr --look l.toml --rays off"), glow("b.exr", "plain.exr")), 0);
  EXPECT_FALSE(holds(glowtool("b.exr -o o.exr --look l.toml --rays off").err, "has no effect"));
  EXPECT_TRUE(refuses("glowtool b.exr -o o.exr --rays 1:0,0,2:1,1", "--frame", 2));
  EXPECT_TRUE(holds(glowtool("b.exr -o o.exr --ray-length 5%").err, "has no effect"));
  for (const std::string options :
       {"--rays 0.5", "--rays 1e9,0", "--rays 1:0,0,1:1,1", "--rays 1:0,0,1,1", "--ray-variation 9",
        "--ghosts 1000000", "--ghosts -1", "--ring-strength -1", "--perspective 0", "--depth-range 5,2"})
    EXPECT_TRUE(refuses("glowtool b.exr -o x.exr " + options, options.substr(0, options.find(' ')), 2));
}

}  // namespace
}  // namespace test::rays_test
