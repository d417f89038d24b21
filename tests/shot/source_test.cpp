#include <algorithm>

#include "support/cli.h"

namespace test::source_test {
namespace {

class Source : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    save("b.exr", beauty);
  }
  static Image source(const std::string& arguments) {
    return glow(arguments + " --show source --type float").only("R,G,B");
  }
  Image weighted(const Image::Painter& weight) const {
    return beauty.mapped([&](int x, int y, int c) { return beauty.at(x, y, c) * weight(x, y, c); });
  }

  const Image beauty = noise(40, 70, "R,G,B", 1, 4);
  const Image matte = noise(40, 70, "Y", 2);
  const Image masked = weighted([&](int x, int y, int) { return matte.at(x, y, 0); });
  const Image matte_rgb = Image(40, 70, "R,G,B", [&](int x, int y, int) { return matte.at(x, y, 0); });
};

TEST_F(Source, AColourMaskIsLight) {
  const Image light = noise(40, 70, "R,G,B", 3);
  save("m.exr", light);
  EXPECT_EQ(largest_difference(source("b.exr m.exr"), light), 0);
  EXPECT_EQ(glowtool("b.exr m.exr -o out.exr").err,
            "glowtool: the source is m.exr, as emitted light (change with --mask-as)\n");
  EXPECT_EQ(glowtool("b.exr m.exr -o out.exr --quiet").err, "");
}

TEST_F(Source, AMatteIsAWeightHoweverItIsSaved) {
  save("y.exr", matte);
  save("rgb.exr", matte_rgb.as("half"));
  save("a.exr", Image(40, 70, "A", [&](int x, int y, int) { return matte.at(x, y, 0); }));
  EXPECT_LE(largest_difference(source("b.exr y.exr"), masked), 1e-6);
  glowtool("b.exr y.exr -o first.exr");
  for (const std::string mask : {"rgb.exr", "a.exr"}) {
    glowtool("b.exr -o out.exr " + mask);
    EXPECT_TRUE(read_text("out.exr") == read_text("first.exr")) << mask;
  }
  save("m.png", matte_rgb.as("uint16"));
  EXPECT_LE(largest_difference(source("b.exr m.png"), masked), 1e-4)
      << "a weight is data, and is not decoded";
}

TEST_F(Source, OnePixelInColourOrBrightMakesAMaskLight) {
  for (const std::array<double, 3> pixel : {std::array{0.5, 0.5, 0.6}, {1.5, 1.5, 1.5}}) {
    Image mask = matte_rgb;
    for (int c = 0; c < 3; ++c) mask.at(39, 69, c) = static_cast<float>(pixel.at(c));
    save("m.exr", mask);
    EXPECT_EQ(largest_difference(source("b.exr m.exr"), mask), 0);
  }
}

TEST_F(Source, MaskAsOverridesTheReading) {
  const Image colour = noise(40, 70, "R,G,B", 3);
  save("grey.exr", matte);
  save("colour.exr", colour);
  EXPECT_EQ(largest_difference(source("b.exr grey.exr --mask-as light"), matte_rgb), 0);
  EXPECT_LE(largest_difference(source("b.exr colour.exr --mask-as weight"),
                               weighted([&](int x, int y, int c) { return colour.at(x, y, c); })),
            1e-6);
}

TEST_F(Source, OneChannelOfAPackedMapWithARange) {
  save("m.png", noise(40, 70, "R,G,B,A", 5).as("uint8"));
  const Image packed = load("m.png");
  EXPECT_LE(largest_difference(source("b.exr m.png --mask-channel a"),
                               weighted([&](int x, int y, int) { return packed.at(x, y, 3); })),
            1e-5);
  const Image ranged =
      weighted([&](int x, int y, int) { return std::clamp((packed.at(x, y, 1) - 0.25) / 0.5, 0.0, 1.0); });
  EXPECT_LE(largest_difference(source("b.exr m.png --mask-channel G --mask-range 0.25,0.75"), ranged), 1e-5);
  EXPECT_TRUE(refuses("glowtool b.exr m.png -o o.exr --mask-channel Q", "its channels are R, G, B, A"));
}

TEST_F(Source, AStraightMaskIsMultipliedByItsAlpha) {
  save("m.png", noise(40, 70, "R,G,B,A", 5).as("uint8"));
  const Image mask = load("m.png");
  const Image straight = beauty.mapped([&](int x, int y, int c) { return from_srgb(mask.at(x, y, c)); });
  EXPECT_LE(largest_difference(source("b.exr m.png"), straight.mapped([&](int x, int y, int c) {
              return straight.at(x, y, c) * mask.at(x, y, 3);
            })),
            1e-5);
  EXPECT_LE(largest_difference(source("b.exr m.png --mask-alpha premultiplied"), straight), 1e-5);
}

TEST_F(Source, ABlackMaskWithAlphaGetsAdvice) {
  save("m.exr", Image(40, 70, "R,G,B,A", [](int, int, int c) { return c == 3; }));
  EXPECT_TRUE(holds(glowtool("b.exr m.exr -o out.exr -q").err, "--mask-channel A"));
}

TEST_F(Source, AlphaIsAGlowMapUnlessItIsAllOne) {
  const Image rgba(40, 70, "R,G,B,A",
                   [&](int x, int y, int c) { return c < 3 ? beauty.at(x, y, c) : matte.at(x, y, 0); });
  save("rgba.exr", rgba);
  EXPECT_LE(largest_difference(source("rgba.exr"), masked), 1e-6);
  EXPECT_EQ(largest_difference(glow("rgba.exr").only("A"), matte), 0);
  const Image bright = source("b.exr");
  EXPECT_EQ(largest_difference(source("rgba.exr --full-frame"), bright), 0);

  save("opaque.exr",
       rgba.mapped([&](int x, int y, int c) { return c < 3 ? beauty.at(x, y, c) : 1 - 1e-4 * (x % 2); }));
  EXPECT_EQ(largest_difference(source("opaque.exr"), bright), 0);
  EXPECT_LE(largest_difference(source("opaque.exr --glow-in-alpha"), beauty), 1e-3);
  EXPECT_TRUE(refuses("glowtool b.exr --glow-in-alpha -o o.exr", "has no alpha"));
}

TEST_F(Source, TheThresholdComesBeforeTheWeight) {
  save("m.exr", matte);
  const Image bright = source("b.exr --threshold 2");
  EXPECT_LE(largest_difference(source("b.exr m.exr --threshold 2"), bright.mapped([&](int x, int y, int c) {
              return bright.at(x, y, c) * matte.at(x, y, 0);
            })),
            1e-6);
}

TEST_F(Source, IntegerFilesHaveALowerThreshold) {
  save("b.png", flat(8, 8, 1).as("uint8"));
  EXPECT_NEAR(source("b.png --recover 0").peak(), 0.5, 1e-5);
}

TEST_F(Source, SpecularJoinsThroughTheThreshold) {
  save("m.exr", flat(40, 70, 2));
  save("spec.exr", flat(40, 70, 5));
  EXPECT_NEAR(source("b.exr m.exr --specular spec.exr=0.5").peak(), 2 + 0.5 * 4, 1e-5);
}

TEST_F(Source, AMaskOfAnotherSizeNeedsFitting) {
  save("m.exr", Image(20, 35, "Y", [](int x, int, int) { return x >= 10; }));
  EXPECT_TRUE(refuses("glowtool b.exr m.exr -o o.exr", "m.exr: is 20x35 but the beauty is 40x70"));
  const Image fitted = weighted([](int x, int, int) { return std::clamp((x - 18.5) / 2, 0.0, 1.0); });
  EXPECT_LE(largest_difference(source("b.exr m.exr --fit-mask"), fitted), 1e-5);
  save("m.exr", flat(133, 300, 3));
  EXPECT_LE(largest_difference(source("b.exr m.exr --fit-mask"), flat(40, 70, 3)), 1e-5);
}

TEST_F(Source, OctavesAddUpToTheGlow) {
  const Image whole = glow("b.exr --octaves 2 --show glow");
  const Image narrow = glow("b.exr --octaves 2 --show octave:1");
  const Image wide = glow("b.exr --octaves 2 --show octave:2");
  EXPECT_GT(narrow.peak(), wide.peak());
  EXPECT_LE(largest_difference(whole, whole.mapped([&](int x, int y, int c) {
              return narrow.at(x, y, c) + wide.at(x, y, c);
            })),
            1e-3);
  EXPECT_TRUE(refuses("glowtool b.exr -o o.exr --show octave:7", "this look has 6", 2));
}

}  // namespace
}  // namespace test::source_test
