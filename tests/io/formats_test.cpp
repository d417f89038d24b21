#include <algorithm>
#include <cmath>

#include "support/cli.h"
#include "support/reference.h"

namespace test::formats_test {
namespace {

using Formats = Cli;

Image pixel(const std::array<double, 4>& codes) {
  return Image(4, 4, "R,G,B,A", [&](int, int, int c) { return codes.at(c) / 255; }).as("uint8");
}

/// Every 16-bit code, in each channel.
Image ramp(const std::string& channels) {
  return {256, 256, channels,
          [](int x, int y, int c) { return ((x + 256 * y) * (2 * c + 1) % 65536) / 65535.0; }};
}

TEST_F(Formats, StrengthZeroReturnsTheFilesOwnPixels) {
  for (const auto& [name, type, channels] :
       std::vector<std::array<std::string, 3>>{{"a.png", "uint8", "R,G,B,A"},
                                               {"a.png", "uint16", "R,G,B,A"},
                                               {"a.png", "uint8", "Y"},
                                               {"a.png", "uint16", "Y,A"},
                                               {"a.tif", "uint8", "R,G,B"},
                                               {"a.TIFF", "uint16", "R,G,B,A"},
                                               {"a.tif", "float", "R,G,B,A"},
                                               {"a.tif", "half", "R,G,B"},
                                               {"a.tif", "uint16", "R,G,B,A,channel4"},
                                               {"a.tga", "uint8", "R,G,B,A"},
                                               {"a.webp", "uint8", "R,G,B"},
                                               {"a.hdr", "float", "R,G,B"},
                                               {"a.dpx", "uint16", "R,G,B"}}) {
    save(name, ramp(channels).as(type));
    const Image got = glow(name + " --full-frame --strength 0", "out" + name);
    EXPECT_EQ(largest_difference(got, load(name)), 0) << name << " " << type << " " << channels;
    EXPECT_EQ(got.types, load(name).types);
  }
}

TEST_F(Formats, LabelledCurvesAndDepthsRoundTrip) {
  const Image codes = ramp("R,G,B").as("uint16");
  save("log.dpx", codes.with("oiio:ColorSpace", "KodakLog").with("oiio:BitsPerSample", std::vector{10.F}));
  save("ten.tif", codes.with("oiio:BitsPerSample", std::vector{10.F}));
  save("gamma.png", codes.with("oiio:ColorSpace", "Gamma1.8"));
  save("straight.tif", ramp("R,G,B,A").with("oiio:UnassociatedAlpha", std::vector{1.F}));
  for (const std::string name : {"log.dpx", "ten.tif", "gamma.png", "straight.tif"}) {
    Image got = glow(name + " --full-frame --strength 0", "out" + name);
    EXPECT_EQ(largest_difference(got, load(name)), 0) << name;
    if (!name.ends_with(".tif")) {
      EXPECT_EQ(got.text["oiio:ColorSpace"], load(name).text.at("oiio:ColorSpace"));
    }
  }
  EXPECT_NEAR(glow("gamma.png --strength 0").at(0, 128, 0), std::pow(0.5, 1.8), 1e-4);
  save("white.dpx", flat(4, 4, 685.0 / 1023).as("uint16").with("oiio:ColorSpace", "KodakLog"));
  EXPECT_NEAR(glow("white.dpx --strength 0").peak(), 1, 1e-3);
  EXPECT_TRUE(holds(glowtool("log.dpx -o o.exr").err, "assumed to be Cineon"));
}

TEST_F(Formats, IntegerFilesGlowInLinearLightUnlessToldOtherwise) {
  save("b.png", noise(50, 40).as("uint16"));
  const Image stored = load("b.png");
  const auto expected = [&](double (*decode)(double), double (*encode)(double)) {
    const Image linear = stored.mapped([&](int x, int y, int c) { return decode(stored.at(x, y, c)); });
    const Image halo = exact_glow(linear, {4.8});
    return linear.mapped(
        [&](int x, int y, int c) { return std::min(1.0, encode(linear.at(x, y, c) + halo.at(x, y, c))); });
  };
  const auto same = [](double value) { return value; };
  EXPECT_LE(largest_difference(glow("b.png b.png", "o.png"), expected(from_srgb, to_srgb)), 3e-4);
  EXPECT_LE(largest_difference(glow("b.png b.png --space stored", "o.png"), expected(same, same)), 3e-4);
  EXPECT_LE(largest_difference(glow("b.png b.png --colorspace Linear", "o.png"), expected(same, same)), 3e-4);
}

TEST_F(Formats, SeveralOutputsTakeTheirUsualTypes) {
  save("b.exr", flat(16, 16, 0.18, "R,G,B,A").as("half"));
  glowtool("b.exr --full-frame -o o.exr -o o.png -o o.tif -o o.jpg -o o.tga -o o.webp -o o.hdr -o o.dpx");
  for (const auto& [name, type] : std::map<std::string, std::string>{{"o.exr", "half"},
                                                                     {"o.png", "uint8"},
                                                                     {"o.tif", "float"},
                                                                     {"o.jpg", "uint8"},
                                                                     {"o.tga", "uint8"},
                                                                     {"o.webp", "uint8"},
                                                                     {"o.hdr", "float"},
                                                                     {"o.dpx", "uint16"}}) {
    const Image got = load(name);
    EXPECT_EQ(got.types[0], type) << name;
    const double over_black = got.at(8, 8, 1);
    const bool is_straight = name == "o.png" || name == "o.tga" || name == "o.webp";
    // White at an alpha of 0.18, which only a JPEG has to flatten.
    EXPECT_NEAR(over_black, is_straight ? 1 : (name == "o.jpg" ? to_srgb(0.18) : 0.18), 0.006) << name;
  }
  save("eight.png", flat(4, 4, 0.5).as("uint8"));
  save("sixteen.png", flat(4, 4, 0.5).as("uint16"));
  EXPECT_EQ(glow("eight.png").types[0], "half");
  EXPECT_EQ(glow("sixteen.png").types[0], "float");
  EXPECT_EQ(glow("b.exr --type uint16", "o.png").types[0], "uint16");
  EXPECT_TRUE(refuses("glowtool b.exr -o o.png --type half", "PNG cannot hold half", 2));
}

TEST_F(Formats, APreviewShowsNoBanding) {
  const Image slope(512, 64, "R,G,B", [](int x, int, int) { return from_srgb((20 + x / 128.0) / 255); });
  save("b.exr", slope);
  const Image means = area_average(glow("b.exr", "o.png"), 32, 1);
  for (int i = 0; i < 32; ++i) EXPECT_NEAR(means.at(i, 0, 0) * 255, 20 + (16 * i + 7.5) / 128, 0.05);
}

TEST_F(Formats, ColourUnderAlphaZeroSurvives) {
  save("b.png", pixel({200, 100, 50, 0}));
  EXPECT_EQ(largest_difference(glow("b.png --glow-in-alpha", "o.png"), pixel({200, 100, 50, 255})), 0)
      << "a glow map must not hide the picture";
  EXPECT_EQ(largest_difference(glow("b.png --glow-in-alpha --alpha keep", "o.png"), pixel({200, 100, 50, 0})),
            0);
  save("b.png", pixel({100, 100, 100, 64}));
  EXPECT_EQ(largest_difference(glow("b.png --alpha keep --strength 0", "o.png"), pixel({100, 100, 100, 64})),
            0);

  save("b.exr", Image(4, 4, "R,G,B,A", [](int, int, int c) { return std::array{2, 1, 0, 0}.at(c); }));
  EXPECT_EQ(largest_difference(glow("b.exr --full-frame --strength 0"), load("b.exr")), 0);
  EXPECT_EQ(largest_difference(glow("b.exr --full-frame --strength 0", "o.png"), pixel({255, 255, 0, 255})),
            0);
}

TEST_F(Formats, HalfTransparentWhiteIsHalfTheLight) {
  save("b.png", pixel({255, 255, 255, 128}));
  EXPECT_NEAR(glow("b.png --full-frame --strength 0", "linear.exr").at(0, 0, 0), 0.502, 1e-3);
  EXPECT_EQ(largest_difference(glow("linear.exr --full-frame --strength 0", "o.png"), load("b.png")), 0);
}

TEST_F(Formats, OrientationIsKeptOrAppliedButNotBoth) {
  // Where the stored top left pixel of a 3 × 2 picture is shown.
  const std::array<std::pair<int, int>, 8> corner{
      {{0, 0}, {2, 0}, {2, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 2}, {0, 2}}};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    save("b.tif",
         dot(3, 2, 0, 0).as("uint8").with("Orientation", std::vector{static_cast<float>(orientation)}));
    const Image kept = glow("b.tif --strength 0", "o.tif");
    EXPECT_EQ(kept.text.at("Orientation"), std::to_string(orientation));
    EXPECT_EQ(kept.at(0, 0, 0), 1);
    const auto [x, y] = corner.at(orientation - 1);
    const Image upright = orientation < 5 ? dot(3, 2, x, y) : dot(2, 3, x, y);
    EXPECT_EQ(largest_difference(glow("b.tif --strength 0"), upright), 0) << orientation;
  }
  save("upright.exr", flat(2, 3, 0, "Y"));
  EXPECT_EQ(glow("b.tif upright.exr", "o.tif").text.at("Orientation"), "1");
}

TEST_F(Formats, AnIccProfileIsKept) {
  std::vector<float> profile(132);
  profile[3] = 132;
  std::ranges::copy(std::string_view("mntrRGB XYZ "), profile.begin() + 12);
  std::ranges::copy(std::string_view("acsp"), profile.begin() + 36);
  save("b.tif", noise(8, 8).as("uint8").with("ICCProfile", profile));
  for (const std::string name : {"o.tif", "o.jpg"})
    EXPECT_EQ(glow("b.tif", name).text.at("ICCProfile"), load("b.tif").text.at("ICCProfile"));
}

TEST_F(Formats, APreviewOfOtherPrimariesHasTheRightColours) {
  // Rec. 709's red, in ACEScg.
  save("b.exr",
       Image(4, 4, "R,G,B", [](int, int, int c) { return 0.5 * std::array{0.6131, 0.0702, 0.0206}.at(c); }));
  const Image got = glow("b.exr --colorspace ACEScg --type uint16", "o.png");
  EXPECT_NEAR(got.at(0, 0, 0), to_srgb(0.5), 2e-3);
  EXPECT_NEAR(got.at(0, 0, 1), 0, 2e-3);
}

TEST_F(Formats, ViewsAndSpacesOfOpenColorIo) {
  save("b.exr", Image(2, 1, "R,G,B", [](int x, int, int) { return x == 0 ? 0.18 : 4; }));
  EXPECT_NEAR(glow("b.exr --strength 0 --view un-tone-mapped", "o.png").at(0, 0, 0), to_srgb(0.18), 0.005);
  const Image mapped = glow("b.exr --strength 0 --view default", "o.png");
  EXPECT_GT(mapped.at(1, 0, 0), 0.8);
  EXPECT_LT(mapped.at(1, 0, 0), 0.99) << "highlights roll off";
  save("log.tif", flat(4, 4, 0.4135884).as("uint16"));
  EXPECT_NEAR(glow("log.tif --strength 0 --colorspace ACEScct").peak(), 0.18, 1e-3);
  EXPECT_EQ(largest_difference(glow("log.tif --strength 0 --colorspace ACEScct", "o.tif"), load("log.tif")),
            0);
  EXPECT_TRUE(refuses("glowtool b.exr -o o.png --view filmic", "Un-tone-mapped", 2));
  EXPECT_TRUE(refuses("glowtool b.exr -o o.png --colorspace srbg", "the nearest are sRGB", 2));
  EXPECT_TRUE(refuses("OCIO=gone.ocio glowtool b.exr -o o.png --view default", "OCIO=gone.ocio"));
}

TEST_F(Formats, AFileIsReadByItsContent) {
  save("b.png", noise(8, 8).as("uint8"));
  shell("cp b.png really-png.jpg");
  EXPECT_EQ(largest_difference(glow("really-png.jpg --strength 0", "o.png"), load("b.png")), 0);
}

TEST_F(Formats, NoOutputHoldsTheTime) {
  save("b.exr", noise(8, 8));
  const std::string outputs =
      "b.exr -o $d/o.exr -o $d/o.png -o $d/o.tif -o $d/o.jpg -o $d/o.tga -o $d/o.webp -o $d/o.hdr -o "
      "$d/o.dpx";
  EXPECT_EQ(shell("for d in a b; do mkdir $d; glowtool " + outputs + " && sleep 1; done; diff -r a b").status,
            0);
  EXPECT_EQ(files_in("b").size(), 8U);
}

TEST_F(Formats, OnlyTheRarerFormatsLoadOpenImageIo) {
  save("b.exr", noise(8, 8));
  for (const std::string job :
       {"b.exr -o o.exr -o o.png -o o.jpg -o o.webp", "o.png o.jpg -o p.png", "diff o.webp o.webp"})
    EXPECT_FALSE(holds(shell("LD_DEBUG=files glowtool " + job).err, "libOpenImageIO")) << job;
  EXPECT_FALSE(holds(shell("LD_DEBUG=files glowtool b.exr -o o.exr").err, "libpng"));
  EXPECT_TRUE(holds(shell("LD_DEBUG=files glowtool b.exr -o o.tif").err, "libOpenImageIO"));
}

}  // namespace
}  // namespace test::formats_test
