// Tiles, padding and cells. CMake runs the Accuracy suite once for each instruction set and device.
#include <fmt/format.h>

#include <cmath>
#include <random>

#include "render/canvas.h"
#include "support/cli.h"
#include "support/reference.h"

namespace test::canvas_test {
namespace {

using Accuracy = Cli;

/// Lights in a corner, on two edges and inside.
Image lights(int width, int height) {
  return Image(width, height, "R,G,B", [&](int x, int y, int c) {
    const bool is_lit =
        x + y == 0 || (x == width - 1 && y == height / 2) || (x == width / 3 && y >= height - 2);
    return is_lit ? 10.0 + 5 * c : 0.0;
  });
}

/// Its own pixels, wherever they lie, with the top left one at 0, 0.
Image part(const Image& image, const Window& window) { return image.cropped(window).moved_to(0, 0); }

TEST_F(Accuracy, EveryEffectWrapsAsTheMiddleOfNineTilesDoes) {
  const auto bell = [](int x, int y, int) {
    return std::exp(-(std::pow(x - 4, 2) + std::pow(y - 5, 2)) / 3);
  };
  save("k.exr", Image(11, 11, "R,G,B", bell));
  const Image tile = lights(70, 54);
  const Image nine(210, 162, "R,G,B", [&](int x, int y, int c) { return tile.at(x % 70, y % 54, c); });
  for (const std::string options :
       {"--size 6px --dispersion 0.3", "--taps 1,3,2,5 --tap-spacing 2.5", "--taps 1,2,1 --resolution 50%",
        "--strength 0 --streaks 5 --streak-length 40px --streak-width 1px",
        "--strength 0 --streaks 3 --streak-length 25px --streak-width 4px",
        "--size 1px --kernel k.exr --kernel-size 33px",
        "--size 1px --aperture 6 --kernel-size 60px --airy-radius 3px"}) {
    const Image exact = part(glow_of(nine, options + " --edge black"), {70, 54, 70, 54});
    EXPECT_LE(largest_difference(glow_of(tile, options + " --edge wrap"), exact), 0.02 * exact.peak())
        << options;
  }
}

TEST_F(Accuracy, AKernelWiderThanItsTileWrapsToo) {
  save("k.exr",
       Image(21, 21, "R,G,B", [](int x, int y, int) { return std::exp(-std::hypot(x - 9, y - 10)); }));
  const std::string options = "--size 1px --kernel k.exr --kernel-size 1100px --edge wrap";
  const Image tile = lights(261, 135);
  const Image moved =
      tile.mapped([&](int x, int y, int c) { return tile.at((x + 100) % 261, (y + 50) % 135, c); });
  const Image halo = glow_of(tile, options);
  const Image exact =
      halo.mapped([&](int x, int y, int c) { return halo.at((x + 100) % 261, (y + 50) % 135, c); });
  EXPECT_LE(relative_error(glow_of(moved, options), exact), 0.01);
}

TEST_F(Accuracy, WrappingKeepsAllTheLightHoweverFarItGoes) {
  for (const auto& [width, height] : {std::pair{1, 1}, {5, 3}, {9, 11}, {16, 8}, {33, 20}, {3000, 2}}) {
    const Image tile = lights(width, height);
    for (const std::string options :
         {"--strength 1 --size 300px", "--strength 1 --taps 1,1,2 --tap-scale 0.25 --tap-spacing 40",
          "--strength 0 --streaks 4 --streak-strength 1 --streak-length 150px --streak-width 5px"})
      EXPECT_NEAR(glow_of(tile, options + " --edge wrap").sum() / tile.sum(), 1, 0.003)
          << width << " " << options;
  }
}

TEST_F(Accuracy, PaddingIsTheGlowOfALargerPictureAtTheOldSizes) {
  const Image light = lights(50, 40);
  const Image exact = exact_glow(light.cropped({-13, -13, 76, 66}), {.size = 0.12 * 40, .edge = "black"});
  const Image got = glow_of(light, "--pad 13");
  EXPECT_EQ(got.data, exact.data);
  EXPECT_EQ(got.display, exact.data);
  EXPECT_LE(relative_error(got, exact), 0.01);
  const std::string shader = "--taps 1,2,3,2,1 --resolution 25x20 --edge black ";
  EXPECT_LE(largest_difference(glow_of(light, shader + "--pad 10").cropped({2, 2, 46, 36}),
                               glow_of(light, shader).cropped({2, 2, 46, 36})),
            1e-4);
}

TEST_F(Accuracy, EachCellIsAsAFileOfItsOwn) {
  struct Case {
    int width;
    int height;
    int columns;
    int rows;
    int padding;
    std::string options;
  };
  save("dirt.png", noise(9, 7).as("uint8"));
  for (const auto& [width, height, columns, rows, padding, options] :
       std::vector<Case>{{21, 45, 3, 2, 0, ""},
                         {16, 100, 2, 7, 5, "--look outline"},
                         {30, 20, 2, 2, 3, "--look star --dirt dirt.png"},
                         {25, 37, 2, 2, 0, "m.png --mask-as coverage --blend conserve --edge wrap"}}) {
    SCOPED_TRACE(options);
    const auto cut_out = [](const Image& full) {
      return full
          .mapped([&](int x, int y, int c) { return c == 3 && (x + y) % 11 < 4 ? 0 : full.at(x, y, c); })
          .as("uint8");
    };
    const Image sheet = cut_out(noise(width * columns, height * rows, "R,G,B,A"));
    const Image matte = cut_out(sheet).only("A");
    const auto run = [&](const Window& window, const std::string& more) {
      Image own_matte = part(matte, window);
      own_matte.channels = {"Y"};
      save("b.png", part(sheet, window));
      save("m.png", own_matte);
      return glow(fmt::format("b.png {} --pad {} {}", options, padding, more), "o.png");
    };
    const Image whole = run(sheet.data, fmt::format("--cells {}x{} --threads 2", columns, rows));
    const int across = width + 2 * padding;
    const int down = height + 2 * padding;
    ASSERT_EQ(whole.data, (Window{0, 0, across * columns, down * rows}));
    for (const auto& [column, row] : {std::pair{0, 0}, {1, rows / 2}, {columns - 1, rows - 1}})
      EXPECT_EQ(largest_difference(part(whole, {column * across, row * down, across, down}),
                                   run({column * width, row * height, width, height}, "")),
                0)
          << column << "," << row;
  }
}

TEST_F(Accuracy, ASilhouetteGlowsBehindThePicture) {
  const Image beauty(60, 50, "R,G,B,A", [](int x, int y, int c) {
    return std::clamp(15 - std::hypot(x - 30, y - 22), 0.0, 1.0) * (c == 3 ? 1 : 0.25);
  });
  save("b.exr", beauty);
  const Image halo = exact_glow(beauty.only("A"), {4, {1}, 2, 1, "black"});
  const Image exact = beauty.mapped([&](int x, int y, int c) {
    return beauty.at(x, y, c) +
           std::array{0.25, 0.5, 1.0, 0.0}.at(c) * halo.at(x, y, 0) * (1 - beauty.at(x, y, 3));
  });
  const Image got =
      glow("b.exr --silhouette --blend behind --size 4px --octaves 1 --strength 2 --tint 0.25,0.5,1");
  EXPECT_LE(largest_difference(got, exact), 0.005);
  EXPECT_EQ(largest_difference(got.cropped({22, 14, 16, 16}), beauty.cropped({22, 14, 16, 16})), 0);
}

TEST(Canvas, BandsOfTheOutputShareOutTheRowsOfTheInput) {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (int round = 0; round < 300; ++round) {
    const glow::Cells cells{up_to(3), up_to(5)};
    const glow::Box box{{0, cells.columns * up_to(9)}, {0, cells.rows * up_to(9)}};
    const glow::Canvas canvas{box, box, cells, up_to(6) - 1};
    int next = 0;
    int64_t area = 0;
    for (const glow::Range rows : cut(canvas.output_data().y, up_to(20))) {
      EXPECT_EQ(std::exchange(next, canvas.input_rows(rows).end), canvas.input_rows(rows).begin);
      for (const glow::Cell& cell : canvas.cells_in(rows))
        area += overlap(cell.place, {cell.place.x, rows}).area();
    }
    EXPECT_EQ(next, box.y.end);
    EXPECT_EQ(area, canvas.output_data().area());
  }
}

}  // namespace
}  // namespace test::canvas_test
