#include <fmt/format.h>

#include <cmath>

#include "support/cli.h"

namespace test::views_test {
namespace {

using Viewing = Cli;
using Accuracy = Cli;
using Colour = std::array<double, 3>;
using Matrix = std::array<Colour, 3>;

Colour operator*(const Matrix& m, const Colour& v) {
  const auto row = [&](int r) { return m.at(r)[0] * v[0] + m.at(r)[1] * v[1] + m.at(r)[2] * v[2]; };
  return {row(0), row(1), row(2)};
}

Colour neutral(Colour c) {
  const double x = std::ranges::min(c);
  for (double& v : c) v -= x <= 0.08 ? x - x * x / 0.16 : 0.04;
  const double p = std::ranges::max(c);
  if (p <= 0.76) return c;
  const double top = 1 - 0.24 * 0.24 / (p - 0.52);
  const double g = 1 / (0.15 * (p - top) + 1);
  for (double& v : c) v = v * top / p * g + top * (1 - g);
  return c;
}

double agx_curve(double light) {
  const double x = std::max((std::log2(std::max(light, 1e-20) / 0.18) + 10) / 16.5, 0.0) - 10 / 16.5;
  const double pivot = std::pow(0.18, 1 / 2.4);
  const auto [run, rise] = x < 0 ? std::pair(10 / 16.5, pivot) : std::pair(6.5 / 16.5, 1 - pivot);
  const double scale = 2.4 * run / std::pow(std::pow(2.4 * run / rise, 1.5) - 1, 1 / 1.5);
  const double t = 2.4 * x / scale;
  return std::pow(std::max(pivot + scale * t / std::pow(1 + std::pow(std::abs(t), 1.5), 1 / 1.5), 0.0), 2.4);
}

Colour agx(const Colour& rec709) {
  constexpr Matrix to_2020{
      {{0.627404, 0.329283, 0.043313}, {0.069097, 0.919540, 0.011362}, {0.016391, 0.088013, 0.895595}}};
  constexpr Matrix to_709{
      {{1.660491, -0.587641, -0.072850}, {-0.124550, 1.132900, -0.008349}, {-0.018151, -0.100579, 1.118730}}};
  constexpr Matrix inset{
      {{0.856627, 0.095121, 0.048252}, {0.137319, 0.761242, 0.101439}, {0.111898, 0.076799, 0.811302}}};
  constexpr Matrix outset{
      {{1.127101, -0.110607, -0.016494}, {-0.141330, 1.157824, -0.016494}, {-0.141330, -0.110607, 1.251936}}};
  const Colour before = inset * (to_2020 * rec709);
  Colour after{agx_curve(before[0]), agx_curve(before[1]), agx_curve(before[2])};
  const auto [low, high] = std::ranges::minmax(before);
  const auto [new_low, new_high] = std::ranges::minmax(after);
  for (size_t c = 0; c < 3 && high > low; ++c)
    after.at(c) =
        std::lerp(std::lerp(new_low, new_high, (before.at(c) - low) / (high - low)), after.at(c), 0.4);
  return to_709 * (outset * after);
}

/// From 12 stops below white to 8 above, in every hue.
Image scene() {
  const Image stops = noise(150, 100);
  return stops.mapped([&](int x, int y, int c) {
    return std::exp2(y < 50 ? 20 * stops.at(x, y, c) - 12 : x / 9.0 - 11 + 3 * stops.at(x, y, c));
  });
}

Image shown(const Image& light, double gain, Colour (*view)(Colour)) {
  return light.mapped([&](int x, int y, int c) {
    return to_srgb(
        std::clamp(view({gain * light.at(x, y, 0), gain * light.at(x, y, 1), gain * light.at(x, y, 2)}).at(c),
                   0.0, 1.0));
  });
}

TEST_F(Accuracy, BuiltInViewsAndExposureFollowTheirMaths) {
  save("b.exr", scene());
  const auto got = [&](const std::string& options) {
    return glow("b.exr --strength 0 --type uint16 " + options, "o.png");
  };
  EXPECT_LE(largest_difference(got("--view AgX"), shown(scene(), 1, [](Colour c) { return agx(c); })),
            0.2 / 255);
  EXPECT_LE(largest_difference(got("--view neutral --exposure -2"), shown(scene(), 0.25, neutral)),
            0.05 / 255);
  EXPECT_LE(largest_difference(got("--exposure 1"), shown(scene(), 2, [](Colour c) { return c; })),
            0.05 / 255);
}

TEST_F(Viewing, StrangeValuesGiveBlackOrWhite) {
  save("b.exr", Image(5, 1, "R,G,B", [](int x, int, int) {
         return std::array<double, 5>{NAN, -5, 0, INFINITY, 1e30}.at(x);
       }));
  for (const std::string view : {"agx", "neutral"}) {
    const Image got = glow("b.exr --strength 0 --view " + view, "o.png");
    for (int x = 0; x < 5; ++x)
      EXPECT_TRUE(has_pixel(got, x, 0, std::vector<double>(3, x < 3 ? 0 : 1), 0)) << view << x;
  }
}

TEST_F(Viewing, TheSameColoursInOtherPrimariesLookTheSame) {
  const Colour wide =
      Matrix{
          {{0.613097, 0.339523, 0.047379}, {0.070194, 0.916354, 0.013452}, {0.020616, 0.109570, 0.869815}}} *
      Colour{2, 0.3, 0.1};
  save("709.exr", solid(4, 4, {2, 0.3, 0.1}));
  save("cg.exr", solid(4, 4, {wide[0], wide[1], wide[2]}));
  for (const std::string view : {"agx", "neutral", "aces"}) {
    const std::string job = ".exr --strength 0 --type uint16 --view " + view;
    EXPECT_LE(
        largest_difference(glow("cg" + job + " --colorspace ACEScg", "a.png"), glow("709" + job, "b.png")),
        0.002)
        << view;
  }
}

TEST_F(Viewing, ABakedViewIsWithinACodeAndTheSameOnAnyThreads) {
  Image odd = scene();
  odd.at(3, 3, 0) = -0.2;
  odd.at(4, 4, 1) = 1e5;
  save("odd.exr", odd);
  for (const std::string& file : {data("beauty.exr"), std::string("odd.exr")}) {
    const std::string job = fmt::format("'{}' --strength 0 --view aces", file);
    // Rounding and dither alone come to 0.98 of a code.
    EXPECT_LE(
        largest_difference(glow(job + " --threads 4", "a.png"), glow(job + " --type uint16", "exact.png")),
        1.7 / 255);
    glowtool(job + " --threads 1 -o b.png");
    EXPECT_TRUE(read_text("a.png") == read_text("b.png"));
  }
}

TEST_F(Viewing, TheStudiosConfigurationWins) {
  write_text("studio.ocio", R"(ocio_profile_version: 2
roles: {default: linear, scene_linear: linear}
displays:
  sRGB:
    - !<View> {name: Plain, colorspace: linear}
    - !<View> {name: AgX, colorspace: halved}
  Rec.1886:
    - !<View> {name: Plain, colorspace: linear}
looks:
  - !<Look> {name: AgX - Red, process_space: linear, transform: !<CDLTransform> {slope: [1, 0, 0]}}
colorspaces:
  - !<ColorSpace> {name: linear, encoding: scene-linear}
  - !<ColorSpace> {name: halved, from_scene_reference: !<CDLTransform> {slope: [0.5, 0.5, 0.5]}}
)");
  save("b.exr", flat(8, 8, 0.8));
  const auto studio = [&](const std::string& options) {
    const Result result =
        shell("OCIO=studio.ocio glowtool b.exr --strength 0 --type uint16 -o s.png " + options);
    EXPECT_EQ(result.status, 0) << result.err;
    return load("s.png");
  };
  EXPECT_TRUE(has_pixel(studio("--view agx"), 1, 1, {0.4, 0.4, 0.4}, 1e-4));
  EXPECT_TRUE(has_pixel(studio("--view agx --view-look red --exposure -1"), 1, 1, {0.2, 0, 0}, 1e-4));
  for (const std::string view : {"--view neutral", "--view aces"})
    EXPECT_LE(largest_difference(studio(view), glow("b.exr --strength 0 --type uint16 " + view, "o.png")),
              1e-4)
        << view;
  EXPECT_TRUE(has_pixel(studio("--display 1886"), 1, 1, {0.8, 0.8, 0.8}, 1e-4));
  EXPECT_TRUE(holds(shell("glowtool info s.png").out, "gamma2.4"));
  EXPECT_TRUE(
      refuses("OCIO=studio.ocio glowtool b.exr -o x.png --view agx --view-look blue", "AgX - Red", 2));
}

TEST_F(Viewing, TheOutputIsLabelledAsItsDisplay) {
  save("b.exr", solid(8, 8, {0.5, 0.2, 0.1}));
  for (const std::string view : {"agx", "aces"}) {
    const std::string job = "b.exr --strength 0 --type uint16 --view " + view;
    const Image srgb = glow(job, "srgb.png");
    EXPECT_GT(largest_difference(glow(job + " --display 'Display P3'", "p3.png"), srgb), 0.01);
    EXPECT_TRUE(holds(shell("glowtool info p3.png").out, "P3"));
    EXPECT_LE(largest_difference(glow("p3.png --strength 0 --type float", "a.tif"),
                                 glow("srgb.png --strength 0 --type float", "b.tif")),
              0.01);
  }
}

TEST_F(Viewing, OnlyIntegersAreChangedAndOptionsAreNeverDropped) {
  save("b.exr", noise(8, 8));
  glowtool("b.exr --strength 0 --view agx --exposure 2 -o o.exr -o o.png");
  EXPECT_EQ(largest_difference(load("o.exr"), load("b.exr")), 0);
  const std::string job = "glowtool b.exr --strength 0 -o o.png --skip-existing --json --view agx ";
  EXPECT_TRUE(holds(shell(job + "--exposure 2").out, R"("skipped": 1)"));
  EXPECT_TRUE(holds(shell(job + "--exposure 1").out, R"("written": 1)"));
  EXPECT_TRUE(refuses("glowtool b.exr -o x.exr --exposure 1", "--exposure needs an output of integers", 2));
  EXPECT_TRUE(refuses("glowtool b.exr -o x.tif --exposure 1", "--type uint16", 2));
  EXPECT_TRUE(refuses("glowtool b.exr -o x.png --view agx --view-look Punchy", "has no looks", 2));
  EXPECT_TRUE(refuses("glowtool b.exr -o x.png --view filmic", "agx, neutral, aces", 2));
  EXPECT_TRUE(refuses("glowtool b.exr -o x.png --display cinema", "sRGB - Display", 2));
}

}  // namespace
}  // namespace test::views_test
