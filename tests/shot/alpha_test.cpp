#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/cli.h"
#include "support/reference.h"

namespace test::alpha_test {
namespace {

using Alpha = Cli;

/// A disc with a soft rim, near the left edge. `hidden` is the green under alpha 0.
Image sprite(double hidden) {
  return Image(64, 48, "R,G,B,A",
               [=](int x, int y, int c) {
                 const double alpha = std::clamp((12 - std::hypot(x - 14, y - 24)) / 3, 0.0, 1.0);
                 return (alpha > 0 ? std::array{1.0, 0.8, 0.2, alpha} : std::array{0.0, hidden, 0.0, 0.0})
                     .at(c);
               })
      .as("uint8");
}

/// The light of a straight sRGB picture over black.
Image seen(const Image& codes) {
  return codes.only("R,G,B").mapped(
      [&](int x, int y, int c) { return from_srgb(codes.at(x, y, c)) * codes.at(x, y, 3); });
}

TEST_F(Alpha, ASpriteGlowsByWhatIsSeenWithNothingBeyondItsFrame) {
  save("b.png", sprite(1));
  const Image exact = exact_glow(seen(load("b.png")), {.size = 0.12 * 48, .edge = "black"});
  EXPECT_LE(relative_error(glow("b.png --threshold 0 --show glow --type float"), exact), 0.02);
  EXPECT_GT(glow("b.png --threshold 0 --show glow --edge mirror").sum(), exact.sum() * 1.005);
}

TEST_F(Alpha, ErasedColourNeverShowsInAnyFormat) {
  for (const std::string input : {"png", "tga", "tif"}) {
    const auto straight = [](const Image& image) {
      return image.with("oiio:UnassociatedAlpha", std::vector{1.F});
    };
    save("clean." + input, straight(sprite(0)));
    save("erased." + input, straight(sprite(1)));
    for (const std::string output : {"png", "webp", "tga", "tif", "exr", "jpg", "hdr", "dpx"}) {
      const auto visible = [&](const std::string& name) {
        const Image got = glow(fmt::format("{}.{}", name, input), "o." + output);
        const bool is_straight = got.channels.size() == 4 && output != "exr" && output != "dpx";
        return is_straight ? seen(got) : got;
      };
      EXPECT_EQ(largest_difference(visible("erased"), visible("clean")), 0) << input << " to " << output;
    }
  }
}

TEST_F(Alpha, StaysTransparentAndExactWhereNoGlowFalls) {
  save("b.png", sprite(81 / 255.0));
  for (const std::string name : {"o.png", "o.webp", "o.tga", "o.tif"}) {
    const Image got = glow("b.png", name);
    EXPECT_TRUE(has_pixel(got, 63, 0, {0, 81, 0, 0}, 1e-3, 255)) << name;
    EXPECT_GT(got.at(27, 24, 3), 0) << "the halo shows";
    EXPECT_LT(got.at(27, 24, 3), 0.5);
  }
}

TEST_F(Alpha, ALittleGlowChangesARandomPictureOnlyALittle) {
  for (unsigned seed = 1; seed <= 3; ++seed) {
    save("b.png", noise(40, 40, "R,G,B,A", seed).as("uint8"));
    const Image before = load("b.png");
    const Image after = glow("b.png --threshold 0 --strength 0.0002", "o.png");
    EXPECT_LE(largest_difference(after.only("A"), before.only("A")), 1.01 / 255);
    EXPECT_LE(largest_difference(seen(after), seen(before)), 0.012);
  }
  save("b.png", solid(8, 8, {1, 1, 1, 128 / 255.0}).as("uint8"));
  EXPECT_TRUE(has_pixel(glow("b.png --threshold 0 --strength 0.001", "o.png"), 4, 4, {255, 255, 255, 128},
                        1.01, 255));
}

TEST_F(Alpha, AHiddenPictureGetsANote) {
  const Image picture = noise(32, 32, "R,G,B,A");
  save("b.png", picture
                    .mapped([&](int x, int y, int c) {
                      return c < 3 ? picture.at(x, y, c) : static_cast<double>(x < 4);
                    })
                    .as("uint8"));
  EXPECT_TRUE(holds(glowtool("b.png -o o.png").err, "--glow-in-alpha"));
  save("b.png", sprite(1));
  EXPECT_FALSE(holds(glowtool("b.png -o o.png").err, "--glow-in-alpha"));
}

TEST_F(Alpha, APremultipliedOneIsAGlowMapTransparencyOrData) {
  const auto render = [](double colour_where_clear, double alpha) {
    return Image(32, 32, "R,G,B,A", [=](int x, int, int c) {
      if (c == 3) return x < 8 ? alpha : 0;
      return x < 8 ? 3 : colour_where_clear;
    });
  };
  save("map.exr", render(0.2, 1));
  EXPECT_TRUE(holds(glowtool("map.exr -o o.exr").err, "times its alpha"));
  save("cut-out.exr", render(0, 1));
  EXPECT_TRUE(holds(glowtool("cut-out.exr --size 100% -o own.exr").err, "above 1"));
  EXPECT_TRUE(holds(glowtool("own.exr -o o.exr").err, "above 1")) << "a halo is colour under alpha 0";
  save("depth.exr", render(2, 40));
  save("plain.exr", render(2, 40).only("R,G,B"));
  const Image got = glow("depth.exr");
  EXPECT_EQ(largest_difference(got.only("R,G,B"), glow("plain.exr")), 0);
  EXPECT_EQ(largest_difference(got.only("A"), load("depth.exr").only("A")), 0);
}

TEST_F(Alpha, IntegerFilesArePremultipliedInTheirCodes) {
  const std::string options = " --full-frame --threshold 0 --show glow";
  const double straight = glow(sample("half_clear.png") + options).sum();
  for (const std::string name : {"half_clear_premultiplied.tif", "half_clear_premultiplied.dpx"}) {
    EXPECT_NEAR(glow(sample(name) + options).sum() / straight, 1, 0.01) << name;
    EXPECT_EQ(largest_difference(glow(name + " --strength 0", "o" + name), load(name)), 0) << name;
  }
}

TEST_F(Alpha, AFourthChannelThatIsNotAlphaPlaysNoPart) {
  for (const std::string name : {"no_alpha_bits.tga", "extra_unspecified.tif"}) {
    Image colour = load(sample(name)).only("R,G,B");
    colour.text.clear();
    save("rgb.png", colour);
    EXPECT_EQ(largest_difference(glow(name, "o.png"), glow("rgb.png", "o.png")), 0) << name;
  }
  // Some writers store a real alpha and still declare no bits of it.
  save("b.tga", sprite(0));
  const Image declared = glow("b.tga", "o.png");
  std::string file = read_text("b.tga");
  file[17] &= ~15;
  write_text("b.tga", file);
  EXPECT_EQ(largest_difference(glow("b.tga", "o.png"), declared), 0);
}

TEST_F(Alpha, TheGlowAloneIsOnePictureHoweverItIsAskedFor) {
  save("b.png", sprite(1));
  save("b.exr", noise(30, 30, "R,G,B,A", 1, 1).as("half"));
  for (const std::string input : {"b.png", "b.exr --threshold 0.5"}) {
    for (const std::string format : {"exr", "png", "tif", "jpg"}) {
      glowtool(fmt::format("{} -o o.exr --glow-out beside.{}", input, format));
      const Image shown = glow(input + " --show glow", "shown." + format);
      EXPECT_EQ(largest_difference(load("beside." + format), shown), 0) << input << " " << format;
      EXPECT_GT(shown.peak(), 0);
    }
  }
}

TEST_F(Alpha, AFaintHaloInEightBitsHasNoRings) {
  const Image beauty = flat(512, 64, 100 / 255.0).as("uint8");
  save("b.png", beauty);
  // Rises by two codes across the right half.
  const auto rise = [](double x) { return std::max(0.0, x - 256) / 128; };
  save("m.exr",
       beauty
           .mapped([&](int x, int, int) { return from_srgb((100 + rise(x)) / 255) - from_srgb(100 / 255.0); })
           .as("float"));
  const Image got = glow("b.png m.exr --mask-as light --strength 1 --size 1px --octaves 1", "o.png");
  const Image means = area_average(got, 32, 1);
  for (int i = 0; i < 32; ++i) EXPECT_NEAR(means.at(i, 0, 0) * 255, 100 + rise(16 * i + 7.5), 0.05) << i;
  EXPECT_EQ(largest_difference(got.cropped({0, 0, 240, 64}), load("b.png").cropped({0, 0, 240, 64})), 0);
}

}  // namespace
}  // namespace test::alpha_test
