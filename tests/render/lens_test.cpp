// CMake runs this suite once for each instruction set and device.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "look/look_file.h"
#include "shot/run_frame.h"
#include "support/cli.h"
#include "support/reference.h"

namespace test::lens_test {
namespace {

using Lens = Cli;

const std::string streaks_alone = "--strength 0 --streak-strength 1 ";

Image convolved(const Image& light, const Image& kernel, const std::string& edge) {
  const auto source = [&](int position, int size) {
    if (edge == "clamp") return std::clamp(position, 0, size - 1);
    const int phase = (position % (2 * size) + 2 * size) % (2 * size);
    return edge == "mirror" ? std::min(phase, 2 * size - 1 - phase) : position;
  };
  const auto [left, top, width, height] = kernel.data;
  const std::array sums{kernel.only("R").sum(), kernel.only("G").sum(), kernel.only("B").sum()};
  return light.mapped([&](int x, int y, int c) {
    double sum = 0;
    for (int v = 0; v < height; ++v) {
      for (int u = 0; u < width; ++u) {
        sum += kernel.at(u, v, c) * light.at(source(x - (u - width / 2), light.data.width),
                                             source(y - (v - height / 2), light.data.height), c);
      }
    }
    return sum / sums.at(c);
  });
}

/// The mean of weight(dx, dy) under one channel of a halo around `centre`, with y up.
double moment(const Image& halo, int centre, int channel,
              const std::function<double(double, double)>& weight) {
  const Image one = halo.only(halo.channels[channel]);
  return one.mapped([&](int x, int y, int) { return one.at(x, y, 0) * weight(x - centre, centre - y); })
             .sum() /
         one.sum();
}

TEST_F(Lens, AKernelAgreesWithDirectConvolution) {
  for (const auto& [width, height, across, down] :
       {std::array{67, 45, 11, 7}, {1, 1, 3, 3}, {9, 40, 22, 14}, {300, 23, 5, 5}}) {
    const Image light = noise(width, height, "R,G,B", 1, 50);
    const Image kernel = noise(across, down, "R,G,B", 2);
    save("k.exr", kernel);
    for (const std::string edge : {"mirror", "clamp", "black"}) {
      const Image exact = convolved(light, kernel, edge);
      const Image got =
          glow_of(light, fmt::format("--kernel k.exr --kernel-size {}px --strength 1 --edge {}", down, edge));
      EXPECT_LE(largest_difference(got, exact), 1e-4 * exact.peak()) << width << " " << edge;
    }
  }
}

TEST_F(Lens, AVeryBrightLightLeavesTheDarkAlone) {
  save("k.exr",
       Image(41, 41, "Y", [](int x, int y, int) { return 1 / std::pow(1 + std::hypot(x - 20, y - 20), 3); }));
  const Image got = glow_of(dot(400, 300, 30, 150, 60000), "--kernel k.exr --kernel-size 41px");
  EXPECT_GE(std::ranges::min(got.samples), 0);
  // Less than the first 8-bit code.
  EXPECT_LE(got.mapped([&](int x, int y, int c) {
                 return std::abs(x - 30) > 20 || std::abs(y - 150) > 20 ? got.at(x, y, c) : 0;
               })
                .peak(),
            3e-4);
}

TEST_F(Lens, ADimHaloIsWholeBesideAFarBrighterLight) {
  const Image kernel(31, 31, "R,G,B",
                     [](int x, int y, int) { return 1 / std::pow(1 + std::hypot(x - 15, y - 15), 3); });
  save("k.exr", kernel);
  const Image dim = dot(192, 64, 150, 32, 2);
  const Image exact = convolved(dim, kernel, "mirror");
  for (const double red : {2e2, 2e3, 2e4, 2e5, 2e7, 2e10}) {
    Image both = dim;
    both.at(40, 32, 0) = red;
    const Image got =
        glow_of(both, "--kernel k.exr --kernel-size 31px --strength 1").cropped({120, 0, 72, 64});
    for (const std::string channel : {"R", "G", "B"})
      EXPECT_NEAR(got.only(channel).sum() / exact.only(channel).sum(), 1, 0.02) << red << " " << channel;
  }
}

TEST_F(Lens, AKernelFarWiderThanTheFrameKeepsItsShape) {
  constexpr double sigma = 8;
  constexpr double scale = 33;
  const auto gaussian = [](double x, double y, double width) {
    return std::exp(-(x * x + y * y) / (2 * width * width)) / (2 * std::numbers::pi * width * width);
  };
  save("k.exr", Image(81, 81, "Y", [&](int x, int y, int) { return gaussian(x - 40, y - 40, sigma); }));
  const Image light = dot(600, 100, 71, 30, 1e4);
  const Image exact =
      light.mapped([&](int x, int y, int) { return 1e4 * gaussian(x - 71, y - 30, sigma * scale); });
  const Image got =
      glow_of(light, fmt::format("--kernel k.exr --kernel-size {}px --strength 1 --edge black", 81 * scale));
  EXPECT_LE(largest_difference(got, exact), 0.01 * exact.peak());
}

TEST_F(Lens, AStreakLiesAtItsAngleAndKeepsItsEnergy) {
  for (const std::string width : {"0.2%", "2.2px", "5px"}) {
    for (const int angle : {0, 7, 45, 90, 123}) {
      const int at = 100 + angle % 4;
      const Image halo =
          glow_of(dot(201, 201, at, at),
                  fmt::format("{}--streaks 2 --streak-length 70px --streak-width {} --streak-angle {}",
                              streaks_alone, width, angle));
      const double turn = std::atan2(moment(halo, at, 0, [](double x, double y) { return 2 * x * y; }),
                                     moment(halo, at, 0, [](double x, double y) { return x * x - y * y; }));
      EXPECT_NEAR(std::remainder(turn * 90 / std::numbers::pi - angle, 180), 0, 0.2) << width << " " << angle;
      EXPECT_NEAR(halo.sum() / 3, 1, 0.002) << width << " " << angle;
    }
    EXPECT_NEAR(
        glow_of(dot(201, 201, 199, 2), streaks_alone + "--edge mirror --streaks 4 --streak-width " + width)
                .sum() /
            3,
        1, 0.01)
        << "in a corner";
  }
}

TEST_F(Lens, AStarHasItsArms) {
  const Image halo =
      glow_of(dot(201, 201, 100, 100),
              streaks_alone + "--streaks 5 --streak-angle 90 --streak-length 80px --streak-width 1px");
  for (int step = 0; step < 10; ++step) {
    const double angle = (90 + 36.0 * step) * std::numbers::pi / 180;
    const double there = halo.at(100 + static_cast<int>(std::lround(25 * std::cos(angle))),
                                 100 - static_cast<int>(std::lround(25 * std::sin(angle))), 0);
    EXPECT_EQ(there > 0.5 * halo.at(100, 75, 0), step % 2 == 0) << step;
  }
}

TEST_F(Lens, SizesFollowTheImageHeight) {
  save("k.exr", Image(64, 64, "Y",
                      [](int x, int y, int) { return std::max(0.0, 30 - std::hypot(x - 31.5, y - 31.5)); }));
  const auto square = [](int scale) {
    return Image(160 * scale, 120 * scale, "R,G,B",
                 [=](int x, int y, int) { return x / scale / 8 == 9 && y / scale / 8 == 7; });
  };
  for (const std::string& options :
       {streaks_alone + "--streaks 6 --streak-width 1.5%", std::string("--kernel k.exr"),
        std::string("--aperture 5 --airy-radius 4%")}) {
    const Image small = glow_of(square(1), options);
    EXPECT_LE(largest_difference(area_average(glow_of(square(2), options), 160, 120), small),
              0.04 * small.peak())
        << options;
  }
}

TEST_F(Lens, ACircleGivesAirysFirstDarkRing) {
  save("disc.exr",
       Image(200, 200, "Y", [](int x, int y, int) { return std::hypot(x - 99.5, y - 99.5) < 100; }));
  for (const std::string aperture : {"circle", "disc.exr"}) {
    const Image halo =
        glow_of(dot(161, 161, 80, 80), "--kernel-size 160px --airy-radius 20px --aperture " + aperture);
    // Where green has its first minimum, and the channels' peak wavelengths theirs.
    for (const auto& [channel, radius] : {std::pair{1, 20.0}, {0, 20.0 * 610 / 550}, {2, 20.0 * 460 / 550}}) {
      int x = 80;
      while (halo.at(x + 1, 80, channel) < halo.at(x, 80, channel)) ++x;
      EXPECT_NEAR(x - 80, radius, 0.75) << aperture << " " << channel;
    }
  }
}

TEST_F(Lens, BladesMakeSpikes) {
  const Image halo = glow_of(dot(161, 161, 80, 80), "--kernel-size 160px --airy-radius 3px --aperture 6");
  EXPECT_GT(halo.cropped({105, 79, 20, 3}).sum(), 5 * halo.cropped({79, 105, 3, 20}).sum());
}

TEST_F(Lens, DispersionSpreadsRedWiderThanBlue) {
  const Image light = dot(121, 121, 60, 60);
  const Image got = glow_of(light, "--dispersion 0.5 --size 8");
  EXPECT_LE(relative_error(got.only("R"), exact_glow(light.only("R"), {12})), 0.01);
  EXPECT_LE(relative_error(got.only("B"), exact_glow(light.only("B"), {8 / 1.5})), 0.01);
  save("k.exr", flat(9, 9, 1));
  for (const std::string& options : {streaks_alone + "--streaks 4", std::string("--kernel k.exr")}) {
    const Image halo = glow_of(light, options + " --dispersion 0.5");
    const auto square = [](double x, double y) { return x * x + y * y; };
    EXPECT_NEAR(std::sqrt(moment(halo, 60, 0, square) / moment(halo, 60, 2, square)), 2.25, 0.2) << options;
  }
}

TEST_F(Lens, SeveralCombineInOneLook) {
  const Image light = noise(80, 60);
  save("k.exr", noise(7, 7));
  const Image blur = glow_of(light, "--strength 0.25");
  const Image kernel = glow_of(light, "--strength 0.75 --kernel k.exr");
  const Image streaks = glow_of(light, streaks_alone + "--streaks 3");
  const Image sum = light.mapped(
      [&](int x, int y, int c) { return blur.at(x, y, c) + kernel.at(x, y, c) + streaks.at(x, y, c); });
  EXPECT_LE(
      largest_difference(
          glow_of(light, "--strength 1 --kernel k.exr --kernel-mix 0.75 --streaks 3 --streak-strength 1"),
          sum),
      1e-4);
}

TEST_F(Lens, DirtIsLitAndAProtectedObjectIsNot) {
  const Image light = noise(40, 70);
  const Image dirt = noise(10, 10, "R,G,B", 2);
  const Image matte = noise(40, 70, "Y", 3);
  save("dirt.exr", dirt);
  save("matte.exr", matte);
  const Image plain = glow_of(light);
  const Image lit = bilinear_stretch(dirt, 40, 70);
  const Image exact = plain.mapped([&](int x, int y, int c) {
    return plain.at(x, y, c) * (1 + 3 * lit.at(x, y, c)) * (1 - matte.at(x, y, 0));
  });
  EXPECT_LE(
      largest_difference(glow_of(light, "--dirt dirt.exr --dirt-strength 3 --protect matte.exr"), exact),
      1e-5);
}

using LensFiles = Cli;

TEST_F(LensFiles, ASpectrumIsComputedOnceForASequence) {
  save("b.exr", noise(30, 30));
  save("k.exr", noise(5, 5));
  glow::RenderContext context(2);
  glow::FrameJob job{.beauty = "b.exr", .outputs = {"o.exr"}};
  job.look = glow::parse_look_file("streaks = 4\nkernel = 'k.exr'", "test").look;
  for (int frame = 0; frame < 3; ++frame) run_frame(job, context);
  EXPECT_EQ(context.spectra.made(), 2U);
  std::filesystem::last_write_time("k.exr",
                                   std::filesystem::last_write_time("k.exr") + std::chrono::seconds(5));
  run_frame(job, context);
  EXPECT_EQ(context.spectra.made(), 3U);
}

TEST_F(LensFiles, LieBesideTheirLookFileAndAreChecked) {
  shell("mkdir looks");
  save("b.exr", noise(30, 30));
  save("looks/k.exr", noise(5, 5));
  save("black.exr", flat(5, 5, 0));
  write_text("looks/l.toml", "kernel = 'k.exr'");
  EXPECT_EQ(largest_difference(glow("b.exr b.exr --look looks/l.toml"),
                               glow("b.exr b.exr --kernel looks/k.exr --edge mirror")),
            0);
  EXPECT_TRUE(refuses("glowtool b.exr --look looks/l.toml -o looks/k.exr", "same file as the input", 2));
  EXPECT_TRUE(refuses("glowtool b.exr -o o.exr --kernel black.exr", "all black"));
  EXPECT_TRUE(refuses("glowtool b.exr -o o.exr --aperture 2", "--aperture", 2));
  EXPECT_TRUE(refuses("glowtool b.exr -o o.exr --aperture 5 --kernel-size 900000px", "past the limit"));
}

}  // namespace
}  // namespace test::lens_test
