// What users of other glows complain of.
#include <algorithm>
#include <cmath>

#include "support/cli.h"
#include "support/reference.h"

namespace test::complaints_test {
namespace {

using Complaints = Cli;

Image disc(int size, const std::string& names = "R,G,B") {
  return {size, size, names, [=](int x, int y, int) {
            return std::hypot(x + 0.5 - size / 2.0, y + 0.5 - size / 2.0) < size / 16.0 ? 1 : 0;
          }};
}

TEST_F(Complaints, TheHaloDoesNotDependOnResolution) {
  Image light = area_average(disc(1024), 256, 256);
  light.display = light.data;
  const Image small = glow_of(light);
  EXPECT_LE(largest_difference(area_average(glow_of(disc(1024)), 256, 256), small), 0.02 * small.peak());
}

TEST_F(Complaints, ThinMovingLinesDoNotFlicker) {
  const auto halo = [](int shift) {
    const Image line(400, 8, "R,G,B", [=](int x, int, int) { return x == 190 + shift ? 5 : 0; });
    return glow_of(line, "--size 32 --octaves 4").cropped({40 + shift, 0, 300, 8});
  };
  const Image first = halo(0);
  for (int shift = 1; shift < 16; ++shift) {
    const Image moved = halo(shift);
    EXPECT_NEAR(moved.sum() / first.sum(), 1, 1e-4);
    EXPECT_LE(largest_difference(moved, first), 0.005 * first.peak());
  }
}

TEST_F(Complaints, NanEmitsNothingAndIsReported) {
  Image beauty = flat(40, 80, 0.25);
  beauty.at(7, 50, 1) = NAN;
  beauty.at(3, 70, 0) = INFINITY;
  save("b.exr", beauty);
  save("clean.exr", flat(40, 80, 0.25));
  EXPECT_TRUE(holds(glowtool("b.exr -o out.exr").err, "b.exr: 2 NaN or infinite samples, the first at 7,50"));
  EXPECT_EQ(largest_difference(load("out.exr"), beauty), 0);
  EXPECT_TRUE(holds(glowtool("clean.exr b.exr --mask-as light -o out.exr").err,
                    "b.exr: 2 NaN or infinite samples, the first at 7,50"));
  EXPECT_LT(load("out.exr").peak(), 0.376);
}

TEST_F(Complaints, HalfDoesNotOverflow) {
  save("b.exr", flat(32, 32, 60000).as("half"));
  EXPECT_EQ(glow("b.exr b.exr --strength 4").peak(), 65504);
}

TEST_F(Complaints, EdgesNeitherDarkenNorBrighten) {
  EXPECT_LE(largest_difference(glow_of(flat(333, 217, 2)), flat(333, 217, 1)), 2e-4);
  EXPECT_LE(glow_of(dot(333, 217, 332, 216)).sum(), 1.0005 * glow_of(dot(333, 217, 166, 108)).sum());
}

TEST_F(Complaints, GlowDoesNotWrapRound) {
  const Image halo = glow_of(dot(400, 100, 0, 50, 1000));
  EXPECT_NEAR(halo.sum() / 3, 500, 1);
  EXPECT_EQ(halo.cropped({300, 0, 100, 100}).peak(), 0);
}

TEST_F(Complaints, HalosAreRoundAndCentred) {
  const Image wide = glow_of(dot(257, 131, 128, 65), "--size 12");
  const Image tall = glow_of(dot(131, 257, 65, 128), "--size 12");
  EXPECT_LE(largest_difference(wide, wide.mapped([&](int x, int y, int c) { return tall.at(y, x, c); })),
            1e-5 * wide.peak());
  EXPECT_NEAR(wide.mapped([&](int x, int y, int c) { return x * wide.at(x, y, c); }).sum() / wide.sum(), 128,
              0.05);
  EXPECT_NEAR(wide.mapped([&](int x, int y, int c) { return y * wide.at(x, y, c); }).sum() / wide.sum(), 65,
              0.05);
  EXPECT_NEAR(wide.at(128 + 12, 65 + 16, 0) / wide.at(128 + 20, 65, 0), 1, 0.01);
}

TEST_F(Complaints, SmallLightsSurviveTheThreshold) {
  save("b.exr", dot(300, 300, 150, 150, 2));
  EXPECT_NEAR(glow("b.exr --threshold 1 --strength 1 --size 40 --octaves 2 --show glow").sum() / 3, 1, 1e-3);
}

TEST_F(Complaints, EveryColourGlowsAlikeAndKeepsItsHue) {
  save("b.exr",
       Image(90, 30, "R,G,B", [](int x, int y, int c) { return x == 15 + 30 * c && y == 15 ? 4 : 0; }));
  const Image glows = glow("b.exr --show glow");
  EXPECT_NEAR(glows.only("R").sum() / glows.only("B").sum(), 1, 1e-4);
  EXPECT_NEAR(glows.only("G").sum() / glows.only("B").sum(), 1, 1e-4);
  save("b.exr", Image(30, 30, "R,G,B", [](int x, int y, int c) {
         return x == 15 && y == 15 ? std::array{4, 2, 1}.at(c) : 0;
       }));
  const Image halo = glow("b.exr --show glow");
  EXPECT_NEAR(halo.at(18, 15, 1) / halo.at(18, 15, 0), 0.5, 1e-5);
  EXPECT_NEAR(halo.at(18, 15, 2) / halo.at(18, 15, 0), 0.25, 1e-5);
}

TEST_F(Complaints, UnselectedPartsDoNotGlow) {
  save("b.exr", noise(50, 50, "R,G,B,A", 1, 64).as("half"));
  save("m.exr", flat(50, 50, 0));
  EXPECT_TRUE(holds(glowtool("b.exr m.exr -o out.exr").err, "warning: m.exr: the source is all black"));
  EXPECT_EQ(largest_difference(load("out.exr"), load("b.exr")), 0);
}

TEST_F(Complaints, AHaloOverNothingSurvivesInPng) {
  const Image shape = area_average(disc(512, "R,G,B,A"), 128, 128);
  const Image beauty(128, 128, "R,G,B,A", [&](int x, int y, int c) {
    return shape.at(x, y, c) * std::array{6.0, 2.0, 0.5, 1.0}.at(c);
  });
  save("b.exr", beauty);
  const Image png = glow("b.exr b.exr", "out.png");
  const Image over_black =
      png.only("R,G,B").mapped([&](int x, int y, int c) { return png.at(x, y, c) * png.at(x, y, 3); });
  EXPECT_LE(largest_difference(over_black, glow("b.exr b.exr --alpha opaque", "opaque.png").only("R,G,B")),
            1.01 / 255);
  EXPECT_GT(over_black.at(40, 64, 0), 0.05);
  const Image over_grey = png.only("R").mapped(
      [&](int x, int y, int) { return over_black.at(x, y, 0) + 0.5 * (1 - png.at(x, y, 3)); });
  EXPECT_GE(std::ranges::min(over_grey.samples), 0.5 - 0.5 / 255);
}

}  // namespace
}  // namespace test::complaints_test
