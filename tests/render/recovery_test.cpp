// Highlight recovery. CMake runs the Accuracy suite once for each instruction set and device.
#include <fmt/format.h>

#include <cmath>

#include "support/cli.h"
#include "support/reference.h"

namespace test::recovery_test {
namespace {

using Accuracy = Cli;
using Recovery = Cli;

double brightest(const Image& image, int x, int y) {
  return std::max({image.at(x, y, 0), image.at(x, y, 1), image.at(x, y, 2)});
}

/// A dark street: a white lamp with an orange rim, a blue one on the edge, and a white wall.
Image street(int width, int height) {
  return Image(width, height, "R,G,B",
               [&](int x, int y, int c) {
                 const double lamp = std::hypot(x - 0.2 * width, y - 0.3 * height) / height;
                 if (lamp < 0.02) return 1.0;
                 if (lamp < 0.03) return std::array{1.0, 0.6, 0.2}.at(c);
                 if (std::hypot(x - 0.45 * width, y - height) < 0.02 * height)
                   return std::array{0.4, 0.8, 0.99}.at(c);
                 return x > 0.85 * width ? 1 : 0.1;
               })
      .as("uint8");
}

Image above(const Image& light, double threshold) {
  return light.mapped([&](int x, int y, int c) {
    const double m = brightest(light, x, y);
    const double soft = std::clamp(m - threshold / 2, 0.0, threshold);
    return light.at(x, y, c) * std::max(m - threshold, soft * soft / (2 * threshold)) / m;
  });
}

/// As docs/glow.md has it.
Image recovered(const Image& codes, double most, double threshold, const std::string& edge) {
  const Image light = codes.mapped([&](int x, int y, int c) { return from_srgb(codes.at(x, y, c)); });
  const auto blur = [&](double share) {
    return exact_glow(above(light, 0.5), {std::max(share * light.data.height, 3.5), {1}, 1, 1, edge});
  };
  const Image nearby = blur(0.015);
  const Image around = blur(0.15);
  const Image plain = above(light, threshold);
  return light.mapped([&](int x, int y, int c) {
    const double onset = std::clamp(threshold, 0.5, 0.9);
    const double mean = (light.at(x, y, 0) + light.at(x, y, 1) + light.at(x, y, 2)) / 3;
    const double clipping =
        std::pow(std::max(brightest(light, x, y) - onset, 0.0) / (1 - onset), 4) * (0.2 + 0.8 * mean);
    if (clipping == 0) return plain.at(x, y, c);
    const double gain = (most - 1) / std::pow(1 + std::pow(65 * brightest(around, x, y), 2), 1.5) /
                        (1 + 4 * brightest(nearby, x, y));
    const auto share = [&](int k) { return nearby.at(x, y, k) / brightest(nearby, x, y); };
    const double white = std::min({share(0), share(1), share(2)});
    const double hue = 1 - (1 - share(c)) * (1 + white + white * white);
    return plain.at(x, y, c) + clipping * std::max(gain - std::max(threshold - 1, 0.0), 0.0) * hue;
  });
}

TEST_F(Accuracy, RecoveryFollowsItsFormula) {
  struct Case {
    int height;
    std::string options;
    double most = 50;
    double threshold = 0.5;
    GaussianSum sum{0.12 * height};
  };
  for (const Case& job : std::vector<Case>{{90, ""},
                                           {500, ""},
                                           {300, "--recover 12 --threshold 0.8", 12, 0.8},
                                           {300, "--threshold 3", 50, 3},
                                           {300, "--size 40px --octaves 1", 50, 0.5, {40, {1}}},
                                           {300, "--edge clamp", 50, 0.5, {.size = 36, .edge = "clamp"}},
                                           {300, "--edge wrap", 50, 0.5, {.size = 36, .edge = "wrap"}}}) {
    SCOPED_TRACE(fmt::format("{} {}", job.height, job.options));
    save("b.png", street(3 * job.height / 2, job.height));
    const Image source =
        recovered(load("b.png"), job.most, job.threshold, job.sum.edge == "wrap" ? "wrap" : "mirror");
    EXPECT_LE(largest_difference(glow("b.png --type float --show source " + job.options), source),
              0.02 * source.peak());
    EXPECT_LE(
        relative_error(glow("b.png --type float --show glow " + job.options), exact_glow(source, job.sum)),
        0.06);
  }
}

TEST_F(Accuracy, EveryEffectSpreadsTheRecoveredSource) {
  save("b.png", street(300, 200));
  const Image source = glow("b.png --type float --show source");
  for (const std::string options :
       {"--look star", "--look prism --look haze --tint 1,0,1", "--taps 1,2,1 --resolution 50%"}) {
    const Image exact = glow_of(source, options + " --mask-as light");
    EXPECT_LE(largest_difference(glow("b.png --type float --show glow " + options), exact),
              0.03 * exact.peak())
        << options;
  }
}

TEST_F(Recovery, ALampGainsMuchAndTakesItsRimsHueButAWallDoesNot) {
  save("b.png", street(600, 400));
  const Image source = glow("b.png --type float --show source");
  EXPECT_GT(source.at(120, 120, 0), 8);
  EXPECT_LE(source.peak(), 50);
  EXPECT_GT(source.at(120, 120, 0), 2 * source.at(120, 120, 2));
  // The rim's green lies 29% of the way from its blue to its red.
  const auto above_blue = [&](int c) { return source.at(120, 120, c) - source.at(120, 120, 2); };
  EXPECT_NEAR(above_blue(1) / above_blue(0), 0.295, 0.02);
  EXPECT_LT(source.at(580, 200, 0), 0.55);
  EXPECT_LE(glow("b.png --type float --show source --clamp 3").peak(), 3.001);
}

TEST_F(Recovery, IsOnlyForABeautyThatHasClipped) {
  save("b.png", street(90, 60));
  save("b.exr", street(90, 60).as("half"));
  save("m.png", flat(90, 60, 1).as("uint8"));
  write_text("old.toml", "version = 1\nstrength = 0.5");
  for (const std::string job : {"b.exr", "b.png m.png", "b.png --space stored", "b.png --threshold 0",
                                "b.png --colorspace Cineon", "b.png --look old.toml"})
    EXPECT_EQ(largest_difference(glow(job), glow(job + " --recover 0")), 0) << job;
  EXPECT_TRUE(holds(glowtool("b.exr --recover 20 -o o.png").err, "--recover has no effect"));
  write_text("new.toml", "version = 2\nrecover = 20");
  EXPECT_FALSE(holds(glowtool("b.exr --look new.toml -o o.png").err, "warning"));
  EXPECT_GT(glow("b.png --look old.toml --recover 20").sum(), glow("b.png --look old.toml").sum());
  EXPECT_TRUE(holds(glowtool("b.png m.png --recover 20 -o o.png").err, "--recover has no effect"));
  EXPECT_FALSE(holds(glowtool("b.png --threshold 3 -o o.png").err, "all black"));
}

}  // namespace
}  // namespace test::recovery_test
