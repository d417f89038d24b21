// Each classic look against its description, written out here with no use of the look file.
#include <algorithm>
#include <cmath>

#include "support/cli.h"
#include "support/reference.h"

namespace test::classic_looks_test {
namespace {

constexpr int width = 301;
constexpr int height = 170;

Image centred_taps(const Image& image, std::vector<double> taps, double scale, double spacing = 1) {
  std::vector<double> offsets;
  const double middle = static_cast<double>(taps.size() - 1) / 2;
  for (double& tap : taps) {
    offsets.push_back((static_cast<double>(offsets.size()) - middle) * spacing);
    tap *= scale;
  }
  return tap_filter(image, taps, offsets);
}

Image stretched(const Image& image) { return bilinear_stretch(image, width, height); }
Image halved(const Image& image) { return area_average(image, width / 2, height / 2); }
double remapped(double value, double low) { return std::clamp((value - low) / (1 - low), 0.0, 1.0); }

Image blended(const Image& beauty, const Image& glow, double strength, bool screen = false,
              double cap = INFINITY) {
  return beauty.only("R,G,B").mapped([&](int x, int y, int c) {
    return beauty.at(x, y, c) +
           std::min(strength * glow.at(x, y, c), cap) * (screen ? std::max(0.0, 1 - beauty.at(x, y, c)) : 1);
  });
}

Image radeon(const Image& beauty, const Image& light, double strength) {
  Image result = beauty;
  Image level = light;
  for (const int side : {128, 64, 32, 16}) {
    level = area_average(level, side, side);
    result = blended(result, stretched(centred_taps(level, {1, 2, 1}, 0.25)), strength / 4);
  }
  return result;
}

Image racer(const Image& beauty, const Image& map) {
  std::vector<double> taps;
  std::vector<double> offsets;
  double total = 0;
  for (int n = -7; n <= 7; ++n) {
    total += taps.emplace_back(std::exp(-n * n / 32.0));
    offsets.push_back(n == 0 ? 0 : std::copysign(2 * std::abs(n) - 0.5, n));
  }
  const Image bright = map.mapped(
      [&](int x, int y, int c) { return remapped(5 * map.at(x, y, c) * beauty.at(x, y, c), 0.25); });
  return blended(beauty, stretched(tap_filter(halved(bright), taps, offsets)), 1.25 / (total * total), true);
}

/// The inputs that each look takes, and its result. `mask` is premultiplied.
std::map<std::string, Image> expectations(const Image& beauty, const Image& mask) {
  const Image light = mask.only("R,G,B");
  const Image small = stretched(centred_taps(area_average(mask, 64, 64), {1, 4, 6, 4, 1}, 1.0 / 16));
  const Image lowres =
      light.mapped([&](int x, int y, int c) { return small.at(x, y, c) * small.at(x, y, 3); });
  const Image panda = light.mapped(
      [&](int x, int y, int c) { return beauty.at(x, y, c) * remapped(beauty.at(x, y, 3), 0.5); });
  const Image basic = light.mapped([&](int x, int y, int c) {
    return std::max(0.0, 1.5 * beauty.at(x, y, c) - 0.5) * remapped(beauty.at(x, y, 3), 0.8);
  });
  return {{"ogre MASK", blended(beauty, centred_taps(light, {1, 2, 3, 4, 5, 4, 3, 2, 1}, 1.0 / 25, 2), 4)},
          {"lowres MASK", blended(beauty, lowres, 4)},
          {"panda", blended(beauty,
                            stretched(centred_taps(area_average(panda, 512, 512),
                                                   {5, 5, 8, 8, 10, 20, 10, 8, 8, 5, 5}, 0.015)),
                            1, false, 1)},
          {"panda-basic",
           blended(beauty, stretched(centred_taps(halved(basic), {1, 2, 3, 4, 4, 4, 3, 2, 1}, 1.0 / 24)), 4.5,
                   true, 0.5)},
          {"radeon-low MASK", radeon(beauty, light, 1)},
          {"radeon MASK", radeon(beauty, light, 2)},
          {"radeon-high MASK", radeon(beauty, light, 4)},
          {"racer MASK", racer(beauty, light)}};
}

class ClassicLooks : public Cli {
 protected:
  static void check(const std::string& extension, const std::string& type,
                    const std::function<double(const Image&)>& tolerance) {
    const bool is_png = extension == ".png";
    Image colour = noise(width, height, "R,G,B,A", 1);
    const Image sparse = noise(width, height, "R,G,B,A", 2);
    save("m" + extension,
         sparse
             .mapped([&](int x, int y, int c) { return (x / 20 + y / 30) % 4 == 0 ? sparse.at(x, y, c) : 0; })
             .as(type));
    save("rgba" + extension, colour.as(type));
    save("rgb" + extension, colour.only("R,G,B").as(type));
    const Image stored = load("m" + extension);
    const Image mask = stored.mapped(
        [&](int x, int y, int c) { return stored.at(x, y, c) * (is_png && c < 3 ? stored.at(x, y, 3) : 1); });
    for (const auto& [row, exact] : expectations(load("rgba" + extension), mask)) {
      const std::string inputs =
          row.ends_with("MASK") ? "rgb" + extension + " m" + extension : "rgba" + extension;
      const Image clipped = exact.mapped(
          [&](int x, int y, int c) { return is_png ? std::min(1.0, exact.at(x, y, c)) : exact.at(x, y, c); });
      const Image got =
          glow(inputs + " --look " + row.substr(0, row.find(' ')), "out" + extension).only("R,G,B");
      EXPECT_LE(largest_difference(got, clipped), tolerance(exact)) << row;
    }
  }
};

TEST_F(ClassicLooks, InFloat) {
  check(".exr", "float", [](const Image& exact) { return 1e-4 * exact.peak(); });
}

TEST_F(ClassicLooks, TheirBuffersHoldNothingAboveWhite) {
  const auto square = [](double value) {
    return Image(200, 200, "R,G,B",
                 [=](int x, int y, int) { return x / 20 == 5 && y / 20 == 5 ? value : 0; });
  };
  save("white.exr", square(1));
  save("bright.exr", square(500));
  for (const auto& [look, most] : std::map<std::string, double>{{"ogre", 4},
                                                                {"lowres", 4},
                                                                {"panda", 1},
                                                                {"panda-basic", 0.5},
                                                                {"racer", 1.25},
                                                                {"radeon", 2},
                                                                {"radeon-low", 1},
                                                                {"radeon-high", 4}}) {
    const Image usual = glow("white.exr white.exr --show glow --look " + look);
    EXPECT_LE(largest_difference(glow("bright.exr bright.exr --show glow --look " + look), usual), 1e-6)
        << look;
    EXPECT_GT(usual.peak(), most / 4) << look;
    EXPECT_LE(usual.peak(), most * 1.0001) << look;
  }
}

TEST_F(ClassicLooks, InEightBits) {
  check(".png", "uint8", [](const Image&) { return 1.0 / 255; });
}

}  // namespace
}  // namespace test::classic_looks_test
