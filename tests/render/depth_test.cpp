// CMake runs the Accuracy suite once for each instruction set and device.
#include <fmt/format.h>

#include <cmath>

#include "support/cli.h"
#include "support/reference.h"

namespace test::depth_test {
namespace {

using Accuracy = Cli;
using Depth = Cli;

constexpr int width = 200;
constexpr int height = 150;

double cover(int x, int y, double centre_x) {
  return std::clamp(7 - std::hypot(x - centre_x, y - 63.3), 0.0, 1.0);
}

/// An anti-aliased lamp, which crosses the border between two bands.
Image lamp(double centre_x) {
  return Image(width, height, "R,G,B", [&](int x, int y, int c) { return cover(x, y, centre_x) * (9 - c); });
}

/// Only pixels that the lamps cover wholly have their depth.
Image depth_of(double left, double right, double background) {
  return Image(width, height, "Z", [&](int x, int y, int) {
    if (cover(x, y, 50) == 1) return left;
    return cover(x, y, 140) == 1 ? right : background;
  });
}

Image sum(const Image& a, const Image& b, double gain = 1) {
  return a.mapped([&](int x, int y, int c) { return a.at(x, y, c) + gain * b.at(x, y, c); });
}

TEST_F(Accuracy, AHaloNarrowsWithDistanceAndHasNoRim) {
  const auto halo = [](double centre_x, double size) {
    return exact_glow(lamp(centre_x), {size, {1, 1, 1}});
  };
  const Image both = sum(lamp(50), lamp(140));
  const std::string look = "--size 12px --octaves 3 --depth z.exr --perspective 10";
  for (const double background : {0.0, -1.0, 1e10, HUGE_VAL, std::nan(""), 300.0}) {
    save("z.exr", depth_of(5, 40, background));
    EXPECT_LE(relative_error(glow_of(both, look), sum(halo(50, 24), halo(140, 3))), 0.01) << background;
  }
  // Between two octaves it is a mix of them.
  save("z.exr", depth_of(10, 10 * std::exp2(0.25), 0));
  const Image mixed = sum(sum(halo(50, 12), halo(140, 12), 0.75), halo(140, 6), 0.25);
  EXPECT_LE(relative_error(glow_of(both, look), mixed), 0.01);
  save("z.exr", depth_of(1e-3, 0, 0));
  EXPECT_NEAR(glow_of(both, look).sum() / both.sum(), 0.5, 0.001);
}

TEST_F(Accuracy, ADepthRangeFadesEachLightAsAWhole) {
  const Image both = sum(lamp(50), lamp(140));
  // The last is something dark in front of both.
  for (const double around : {1e10, std::nan(""), 1.0}) {
    save("z.exr", depth_of(3, 25, around));
    const Image source = sum(lamp(50), lamp(140), 0.25);
    EXPECT_LE(relative_error(glow_of(both, "--depth z.exr --depth-range 10,30"),
                             exact_glow(source, {0.12 * height})),
              0.01)
        << around;
  }
  save("z.exr", depth_of(0, 31, 2));
  EXPECT_EQ(glow_of(both, "--depth z.exr --depth-range 10,30 --streaks 4").peak(), 0);
}

TEST_F(Accuracy, RecoveredLightsHaveADepthToo) {
  save("b.png", sum(lamp(50), lamp(140))
                    .mapped([](int x, int y, int) { return cover(x, y, 50) + cover(x, y, 140); })
                    .as("uint8"));
  save("z.exr", depth_of(5, 40, 0));
  const std::string job = "b.png --type float --size 8px --octaves 1 --show glow ";
  const Image all = glow(job);
  const Image near = glow(job + "--depth z.exr --depth-range 10,30");
  EXPECT_NEAR(near.at(50, 63, 0) / all.at(50, 63, 0), 1, 0.01);
  EXPECT_EQ(near.at(140, 63, 0), 0);
  EXPECT_NEAR(glow(job + "--depth z.exr --perspective 10").sum() / all.sum(), 1, 0.02);
}

TEST_F(Depth, IsFoundWhereverRenderersPutIt) {
  const Image light = sum(lamp(50), lamp(140));
  const Image depth = depth_of(5, 40, HUGE_VAL);
  const auto with_channel = [&](const std::string& names) {
    return Image(width, height, names,
                 [&](int x, int y, int c) { return c < 3 ? light.at(x, y, c) : depth.at(x, y, 0); });
  };
  save("b.exr", light);
  save("z.exr", depth);
  const Image exact = glow("b.exr --depth z.exr --perspective 10 --show glow");
  EXPECT_FALSE(holds(glowtool("b.exr --depth z.exr --perspective 10 -o o.exr").err, "warning"));
  EXPECT_EQ(largest_difference(glow("b.exr z.exr --perspective 10 --show glow").only("R,G,B"), exact), 0);
  for (const auto& [names, option] : std::vector<std::pair<std::string, std::string>>{
           {"R,G,B,Z", ""},
           {"R,G,B,depth.Z", ""},
           {"R,G,B,VRayZDepth.R,VRayZDepth.G,VRayZDepth.B", ""},
           {"L.Combined.R,L.Combined.G,L.Combined.B,L.Depth.Z", ""},
           {"R,G,B,far.X", "--depth FAR"},
           {"R,G,B,P.Z,P.Y", "--depth P.Z"}}) {
    save("shot.exr", with_channel(names));
    glowtool("shot.exr --perspective 10 -o o.exr --glow-out g.exr " + option);
    EXPECT_EQ(largest_difference(load("g.exr"), exact), 0) << names;
  }

  shell("ln -s b.exr b.1.exr; ln -s z.exr z.1.exr");
  glowtool("b.#.exr --depth z.#.exr --perspective 10 --show glow -o o.#.exr");
  EXPECT_EQ(largest_difference(load("o.1.exr"), exact), 0);
  EXPECT_TRUE(refuses("glowtool b.exr --perspective 10 -o x.exr", "has no depth layer"));
  EXPECT_TRUE(refuses("glowtool b.exr --perspective 10 --depth z.exr -o z.exr", "same file", 2));
  EXPECT_TRUE(holds(glowtool("b.exr --depth z.exr -o x.exr").err, "--depth has no effect"));
}

TEST_F(Accuracy, AnExcludedObjectLeavesNoRimAndAProtectedOneGetsNoGlow) {
  const std::string shot = "$DATA/shot.exr --type float --show source ";
  const auto colour_of = [&](const std::string& job) { return glow(job, "o.tif").only("R,G,B"); };
  const Image all = colour_of(shot);
  const Image bulbs = colour_of(shot + "--glow-layer Emit --crypto 'bulb_*'");
  const Image rest = colour_of(shot + "--exclude 'bulb_*'");
  ASSERT_GT(bulbs.sum(), 0.1 * all.sum());
  EXPECT_LE(largest_difference(sum(rest, bulbs), all), 1e-4 * all.peak());
  // The bulbs are all in the top fifth, with nothing else that emits.
  EXPECT_LT(rest.cropped({0, 0, 480, 54}).sum(), 0.002 * bulbs.sum());
  EXPECT_LE(mean_error(colour_of(shot + "--crypto 'neon_*' --exclude neon_ring --exclude neon_bar"),
                       colour_of(shot + "--crypto neon_sign")),
            0.01);

  const Image halo = colour_of("$DATA/shot.exr --type float --show glow");
  const Image held = colour_of("$DATA/shot.exr --type float --show glow --protect 'crypto:chrome*'");
  const Image ball = colour_of(shot + "--crypto chrome_ball --colour-scale 0 --colour-offset 1");
  const Image exact =
      halo.mapped([&](int x, int y, int c) { return halo.at(x, y, c) * (1 - ball.at(x, y, 0)); });
  ASSERT_GT(ball.sum(), 1000);
  EXPECT_LE(largest_difference(held, exact), 0.002);
}

TEST_F(Depth, WrongNamesToExcludeOrProtectAreRefused) {
  EXPECT_TRUE(refuses("glowtool $DATA/shot.exr -o x.exr --exclude bulb_1x", "the nearest are"));
  EXPECT_TRUE(refuses("glowtool $DATA/shot.exr -o x.exr --protect crypto:pilar", "pillar"));
  EXPECT_TRUE(refuses("glowtool $DATA/shot.exr -o x.exr --exclude pillar=2", "no gain", 2));
  EXPECT_TRUE(refuses("glowtool $DATA/beauty.exr -o x.exr --exclude a", "no Cryptomatte for --exclude"));
  EXPECT_FALSE(holds(glowtool("$DATA/shot.exr -o x.exr --exclude a --protect crypto:b --allow-unmatched").err,
                     "warning"));
}

}  // namespace
}  // namespace test::depth_test
