// CMake runs this suite once for each instruction set and device.
#include <fmt/format.h>

#include <cmath>
#include <random>

#include "base/text.h"
#include "look/builtin.h"
#include "support/cli.h"
#include "support/plans.h"
#include "support/reference.h"

namespace test::accuracy_test {
namespace {

using Accuracy = Cli;

const std::string emit = "ViewLayer.Emit.R,ViewLayer.Emit.G,ViewLayer.Emit.B";

Image as_rgb(Image image) {
  image.channels = {"R", "G", "B"};
  return image;
}

/// A few very bright pixels, some of them on the edges, which is the hardest kind of source.
Image sparks(int width, int height, std::mt19937& random) {
  Image image(width, height);
  for (int i = 0; i < 4; ++i) {
    const int x = i == 0 ? width - 1 : static_cast<int>(random() % width);
    const int y = i == 1 ? height - 1 : static_cast<int>(random() % height);
    for (int c = 0; c < 3; ++c) image.at(x, y, c) = 1 + static_cast<double>(random() % 400);
  }
  return image;
}

TEST_F(Accuracy, DefaultLookOnARender) {
  const Image light = as_rgb(load(data("shot.exr")).only(emit));
  EXPECT_LE(relative_error(glow_of(light), exact_glow(light, {0.12 * light.data.height})), 0.01);
}

TEST_F(Accuracy, AtSizesFromOnePixelUpWithEveryEdge) {
  std::mt19937 random(1);
  for (const auto& [width, height] : {std::pair{1, 1},
                                      {1, 7},
                                      {7, 1},
                                      {2, 2},
                                      {3, 5},
                                      {1, 300},
                                      {300, 2},
                                      {17, 64},
                                      {65, 33},
                                      {257, 131},
                                      {90, 411}}) {
    const Image light = sparks(width, height, random);
    for (const std::string edge : {"mirror", "clamp", "black", "wrap"}) {
      EXPECT_LE(relative_error(glow_of(light, "--edge " + edge),
                               exact_glow(light, {.size = 0.12 * height, .edge = edge})),
                0.01)
          << width << "x" << height << " " << edge;
    }
  }
}

TEST_F(Accuracy, RandomLooksOnRandomWindows) {
  std::mt19937 random(2);
  const auto between = [&](double low, double high) {
    return low * std::pow(high / low, static_cast<double>(random() % 1000) / 1000);
  };
  for (int round = 0; round < 40; ++round) {
    Image light = sparks(static_cast<int>(between(1, 200)), static_cast<int>(between(1, 200)), random);
    light = light.moved_to(static_cast<int>(random() % 41) - 20, static_cast<int>(random() % 41) - 20);
    // Overscan, so that the grid's anchor is not the frame's corner.
    light.display = {light.data.x + light.data.width / 3, light.data.y + light.data.height / 3,
                     (light.data.width + 1) / 2, (light.data.height + 1) / 2};
    GaussianSum sum{between(0.3, 300), std::vector<double>(1 + random() % 5), between(0.1, 4),
                    between(0.2, 5), std::array{"mirror", "clamp", "black", "wrap"}.at(round % 4)};
    const double falloff = between(0.5, 2);
    for (size_t k = 0; k < sum.weights.size(); ++k) sum.weights[k] = std::pow(falloff, k);
    const std::string options =
        fmt::format("--size {} --octaves {} --falloff {} --strength {} --aspect {} --edge {}", sum.size,
                    sum.weights.size(), falloff, sum.strength, sum.aspect, sum.edge);
    const Image exact = exact_glow(light, sum);
    EXPECT_LE(largest_difference(glow_of(light, options), exact), 0.005 * exact.peak()) << options;
  }
}

TEST_F(Accuracy, OnePixelUnderOneGaussian) {
  for (const double sigma : {0.5, 2.0, 3.31, 4.0, 6.8, 13.7, 40.0, 512.0}) {
    for (const auto& [x, y] : {std::pair{100, 61}, {0, 0}, {200, 120}}) {
      const Image light = dot(201, 123, x, y, 100);
      const Image got = glow_of(light, fmt::format("--size {} --octaves 1", sigma));
      const Image exact = exact_glow(light, {sigma, {1}});
      EXPECT_LE(largest_difference(got, exact), 0.01 * exact.peak()) << sigma << " at " << x;
      EXPECT_NEAR(got.sum() / exact.sum(), 1, 0.001) << sigma << " at " << x;
    }
  }
}

TEST_F(Accuracy, AHaloKeepsItsShapeAsItMoves) {
  for (const double sigma : {3.0, 3.31, 6.8, 13.7}) {
    const auto halo = [&](int shift) {
      const Image glow =
          glow_of(dot(160, 160, 70 + shift, 70 + shift), fmt::format("--size {} --octaves 1", sigma));
      return glow.cropped({20 + shift, 20 + shift, 100, 100});
    };
    const Image first = halo(0);
    EXPECT_NEAR(first.sum() / 3, 0.5, 0.001) << sigma;
    for (int shift = 1; shift < 8; ++shift)
      EXPECT_LE(largest_difference(halo(shift), first), 0.005 * first.peak()) << sigma;
  }
}

TEST_F(Accuracy, WeightsTintAndSaturation) {
  const Image light = noise(64, 48, "R,G,B", 3, 8);
  const Image blurred = exact_glow(light, {9, {3, 0, 1}, 2});
  const std::array tint{1.0, 0.5, 0.25};
  const Image exact = blurred.mapped([&](int x, int y, int c) {
    const double luminance =
        0.2126 * blurred.at(x, y, 0) + 0.7152 * blurred.at(x, y, 1) + 0.0722 * blurred.at(x, y, 2);
    return tint.at(c) * std::lerp(luminance, blurred.at(x, y, c), 0.3);
  });
  EXPECT_LE(relative_error(
                glow_of(light, "--size 9px --weights 3,0,1 --strength 2 --tint 1,0.5,0.25 --saturation 0.3"),
                exact),
            0.002);
}

TEST_F(Accuracy, EveryBlend) {
  const Image beauty = noise(70, 50, "R,G,B", 1, 2);
  const Image mask = noise(70, 50, "R,G,B,A", 2, 2);
  const Image light = mask.only("R,G,B");
  const Image g = exact_glow(light, {6});
  const Image alpha = exact_glow(mask.only("A"), {.size = 6, .strength = 1});
  const std::map<std::string, Image::Painter> blends{
      {"add", [&](int x, int y, int c) { return g.at(x, y, c); }},
      {"screen", [&](int x, int y, int c) { return g.at(x, y, c) * std::max(0.0, 1 - beauty.at(x, y, c)); }},
      {"conserve",
       [&](int x, int y, int c) {
         return g.at(x, y, c) - std::min(beauty.at(x, y, c), 0.5 * light.at(x, y, c));
       }},
      {"alpha-add", [&](int x, int y, int c) { return g.at(x, y, c) * alpha.at(x, y, 0); }}};
  for (const std::string type : {"half", "float"}) {
    save("b.exr", beauty.as(type));
    save("m.exr", mask.as(type));
    for (const auto& [name, added] : blends) {
      const Image exact =
          beauty.mapped([&](int x, int y, int c) { return beauty.at(x, y, c) + added(x, y, c); });
      EXPECT_LE(largest_difference(glow("b.exr m.exr --blend " + name), exact), 0.003)
          << name << " in " << type;
    }
  }
}

TEST_F(Accuracy, AStackIsTheSumOfItsGlows) {
  std::mt19937 random(5);
  const Image light = sparks(150, 90, random);
  const Image bright = light.mapped([&](int x, int y, int c) {
    const double peak = std::max({light.at(x, y, 0), light.at(x, y, 1), light.at(x, y, 2)});
    return peak > 100 ? light.at(x, y, c) * (peak - 100) / peak : 0;
  });
  const Image plain = exact_glow(light, {20});
  const Image tinted = exact_glow(light, {.size = 9, .weights = {1, 1}, .strength = 2, .aspect = 5});
  const Image capped = exact_glow(bright, {.size = 6, .weights = {1}, .strength = 3, .edge = "clamp"});
  const std::array dispersed{exact_glow(light, {12, {1}}), exact_glow(light, {8, {1}}),
                             exact_glow(light, {8 / 1.5, {1}})};
  ASSERT_GT(capped.peak(), 2);
  const Image exact = light.mapped([&](int x, int y, int c) {
    return plain.at(x, y, c) + std::array{1.0, 0.5, 0.0}.at(c) * tinted.at(x, y, c) +
           std::min(capped.at(x, y, c), 1.0) + dispersed.at(c).at(x, y, c);
  });
  EXPECT_LE(
      relative_error(
          glow_of(
              light,
              "--look default --size 20 "
              "--look default --mask-as light --size 9 --octaves 2 --strength 2 --aspect 5 --tint 1,0.5,0 "
              "--look default --mask-as light --size 6 --octaves 1 --strength 3 --edge clamp --threshold 100 "
              "--knee 0 --glow-max 1 "
              "--look default --mask-as light --size 8 --octaves 1 --dispersion 0.5"),
          exact),
      0.01);
}

TEST_F(Accuracy, TheCapDirtAndAHoldoutWithEveryBlend) {
  const Image beauty = noise(70, 50, "R,G,B", 1, 2);
  const Image mask = noise(70, 50, "R,G,B,A", 2, 2);
  const Image dirt = noise(70, 50, "R,G,B", 3);
  const Image matte = noise(70, 50, "Y", 4);
  save("b.exr", beauty);
  save("m.exr", mask);
  save("dirt.exr", dirt);
  save("matte.exr", matte);
  const Image first = exact_glow(mask.only("R,G,B"), {3, {1}});
  const Image second = exact_glow(mask.only("R,G,B"), {6, {1}, 0.25});
  const std::array alphas{exact_glow(mask.only("A"), {3, {1}, 1}), exact_glow(mask.only("A"), {6, {1}, 1})};
  for (const std::string blend : {"add", "screen", "conserve", "alpha-add"}) {
    const Image exact = beauty.mapped([&](int x, int y, int c) {
      const auto alpha = [&](size_t glow) { return blend == "alpha-add" ? alphas.at(glow).at(x, y, 0) : 1; };
      const double b = beauty.at(x, y, c);
      double g = std::min(first.at(x, y, c), 0.5) * (1 + 2 * dirt.at(x, y, c)) * alpha(0) +
                 second.at(x, y, c) * alpha(1);
      if (blend == "screen") g *= std::max(0.0, 1 - b);
      if (blend == "conserve") g -= std::min(b, 0.75 * mask.at(x, y, c));
      return b + g * (1 - matte.at(x, y, 0));
    });
    const Image got = glow(
        "b.exr m.exr --protect matte.exr --look default --size 3 --octaves 1 --glow-max 0.5 --dirt dirt.exr "
        "--dirt-strength 2 "
        "--look default --size 6 --octaves 1 --strength 0.25 --blend " +
        blend);
    EXPECT_LE(largest_difference(got, exact), 0.005) << blend;
  }
}

TEST_F(Accuracy, OneGlowNeverDimsAnother) {
  const Image red = solid(20, 20, {4, 0, 0});
  EXPECT_TRUE(
      has_pixel(glow_of(red, "--look default --saturation 0 --look default --mask-as light --saturation 3"),
                9, 9, {0.4252 + 5.1496, 0.4252, 0.4252}, 0.002));
}

TEST_F(Accuracy, NoLookShowsBeyondItsReach) {
  for (const auto& look : glow::builtin_looks()) {
    const std::string toml = fmt::format(
        "base = '{}'\nedge = 'black'\nmask-as = 'light'\nsilhouette = false\nblend = 'add'", look.name);
    write_text("l.toml", toml);
    const glow::Reach reach = plan_of(toml, {{0, 1200}, {0, 200}}).reach;
    const Image halo = glow_of(dot(1200, 200, 600, 100), "--look l.toml");
    const Image beyond = halo.mapped([&](int x, int y, int c) {
      return std::abs(x - 600) > reach.x || std::abs(y - 100) > reach.y ? halo.at(x, y, c) : 0;
    });
    // Only rays, ghosts and the eye's tail go as far as a frame can show.
    EXPECT_EQ(reach.x > 590, glow::is_listed("rays,ghosts,cinema,eye", look.name)) << look.name;
    EXPECT_LT(beyond.peak(), 1e-5 * halo.peak()) << look.name;
  }
}

TEST_F(Accuracy, ThresholdKneeAndClamp) {
  const Image beauty = noise(60, 40, "R,G,B", 4, 4);
  save("b.exr", beauty);
  for (const double knee : {0.0, 0.5, 1.0}) {
    const Image exact = beauty.mapped([&](int x, int y, int c) {
      const double m = std::max({beauty.at(x, y, 0), beauty.at(x, y, 1), beauty.at(x, y, 2)});
      const double k = knee * 2;
      const double passed =
          std::max(m - 2, k > 0 ? std::pow(std::clamp(m - 2 + k, 0.0, 2 * k), 2) / (4 * k) : 0);
      return beauty.at(x, y, c) * std::min(passed, 1.5) / m;
    });
    EXPECT_LE(largest_difference(
                  glow(fmt::format("b.exr --threshold 2 --knee {} --clamp 1.5 --show source", knee)), exact),
              1e-5);
  }
}

TEST_F(Accuracy, NoValueOfHalfOrFloatSpreadsOrOverflows) {
  const std::array extremes{
      double{NAN}, double{INFINITY}, -double{INFINITY}, -5.0, 65504.0, 3e38, -3e38, 6e-8, 1e-44, 0.0, 0.25};
  for (const std::string type : {"half", "float"}) {
    save("b.exr", Image(67, 40, "R,G,B", [&](int x, int y, int c) {
                    return extremes.at((x * 7 + y * 3 + c) % extremes.size());
                  }).as(type));
    const Image beauty = load("b.exr");
    EXPECT_EQ(largest_difference(glow("b.exr b.exr --strength 0"), beauty), 0);
    for (const std::string options : {"b.exr --strength 1000", "--blend screen",
                                      "b.exr --mask-as weight --blend conserve", "--type half"}) {
      const Image result = glow("b.exr " + options);
      for (size_t i = 0; i < beauty.samples.size(); ++i) {
        ASSERT_EQ(std::isfinite(result.samples[i]), std::isfinite(beauty.samples[i]))
            << type << " " << options;
        ASSERT_EQ(std::isnan(result.samples[i]), std::isnan(beauty.samples[i])) << type << " " << options;
      }
    }
  }
}

TEST_F(Accuracy, TheSameBytesAtAnyThreadCount) {
  for (const std::string options : {"", "--crypto 'neon*' --blend conserve", "--look radeon"}) {
    glowtool("$DATA/shot.exr -o one.exr --threads 1 " + options);
    for (const int threads : {2, 3, 16}) {
      glowtool(fmt::format("$DATA/shot.exr -o more.exr --threads {} {}", threads, options));
      EXPECT_TRUE(read_text("one.exr") == read_text("more.exr")) << threads << " threads " << options;
    }
  }
}

// Black columns are skipped in tiles of 64, so the lights lie at and beside their borders, and at the
// frame's.
TEST_F(Accuracy, SkippingBlackChangesNothing) {
  std::mt19937 random(5);
  for (const std::string edge : {"mirror", "clamp", "wrap", "black"}) {
    for (const std::string size : {"2px --octaves 1", "30px --octaves 3"}) {
      Image sparse = flat(450, 200, 0);
      for (int y = 0; y < 200; y += 66) {
        const int x = std::clamp(static_cast<int>(random() % 8 * 64 + random() % 5) - 2, 0, 449);
        sparse.at(y == 66 ? 449 : x, y, y % 3) = 100;
      }
      // Too faint to see, but not black.
      const Image dense = sparse.mapped([&](int x, int y, int c) { return sparse.at(x, y, c) + 1e-12; });
      const std::string options = fmt::format("--edge {} --size {}", edge, size);
      EXPECT_LE(largest_difference(glow_of(sparse, options), glow_of(dense, options)), 1e-6) << options;
    }
  }
}

}  // namespace
}  // namespace test::accuracy_test
