#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "support/cli.h"
#include "support/containers.h"

namespace test::png_jpeg_test {
namespace {

using Png = Cli;
using Jpeg = Cli;

const std::string unchanged = " --full-frame --strength 0";

struct Layout {
  uint32_t colour_type;
  uint32_t bits;
  uint32_t samples;
};

/// Any bytes are valid rows, so long as each starts with one of the five filters.
std::string random_rows(std::mt19937& random, uint32_t width, uint32_t height, uint32_t bits_a_pixel,
                        bool is_interlaced) {
  using Pass = std::array<uint32_t, 4>;
  const std::vector<Pass> adam7{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
  std::string rows;
  for (const auto& [left, top, across, down] : is_interlaced ? adam7 : std::vector<Pass>{{0, 0, 1, 1}}) {
    for (uint32_t y = top; y < height && left < width; y += down) {
      rows += static_cast<char>(random() % 5);
      const uint32_t pixels = (width - left + across - 1) / across;
      for (uint32_t i = 0; i < (pixels * bits_a_pixel + 7) / 8; ++i) rows += static_cast<char>(random());
    }
  }
  return rows;
}

TEST_F(Png, RandomFilesOfEveryLayoutKeepTheirPixels) {
  std::mt19937 random(1);
  const auto up_to = [&](uint32_t most) { return static_cast<uint32_t>(1 + random() % most); };
  for (const auto& [colour_type, bits, samples] : std::vector<Layout>{{0, 1, 1},
                                                                      {0, 2, 1},
                                                                      {0, 4, 1},
                                                                      {0, 8, 1},
                                                                      {0, 16, 1},
                                                                      {2, 8, 3},
                                                                      {2, 16, 3},
                                                                      {3, 1, 1},
                                                                      {3, 4, 1},
                                                                      {3, 8, 1},
                                                                      {4, 8, 2},
                                                                      {4, 16, 2},
                                                                      {6, 8, 4},
                                                                      {6, 16, 4}}) {
    for (const uint32_t interlace : {0, 0, 1}) {
      const uint32_t width = up_to(150);
      const uint32_t height = up_to(200);
      std::vector<Chunk> chunks{
          {"IHDR", big_endian({width, height}) + big_endian({bits, colour_type, 0, 0, interlace}, 1)}};
      if (colour_type == 3) {
        chunks.push_back({"PLTE", random_rows(random, 3U << bits, 1, 8, false).substr(1)});
        chunks.push_back({"tRNS", random_rows(random, up_to(1U << bits), 1, 8, false).substr(1)});
      }
      const std::string stream = deflated(random_rows(random, width, height, bits * samples, interlace == 1));
      for (size_t place = 0; place < stream.size(); place += chunks.back().bytes.size())
        chunks.push_back({"IDAT", stream.substr(place, up_to(3000) - 1)});
      chunks.push_back({"IEND", ""});
      write_png("b.png", chunks);
      EXPECT_EQ(largest_difference(glow("b.png" + unchanged, "o.png"), load("b.png")), 0) << fmt::format(
          "{}x{}, type {}, {} bits, interlace {}", width, height, colour_type, bits, interlace);
    }
  }
}

TEST_F(Png, DamagedOrMissingRowsAreAnError) {
  std::mt19937 random(1);
  const std::string rows = random_rows(random, 40, 100, 24, false);
  const Chunk header{"IHDR", big_endian({40, 100}) + big_endian({8, 2, 0, 0, 0}, 1)};
  for (const std::string& stream : {deflated(rows.substr(0, rows.size() - 1)), deflated(rows).substr(0, 9000),
                                    deflated('\7' + rows.substr(1))}) {
    write_png("b.png", {header, {"IDAT", stream}, {"IEND", ""}});
    EXPECT_TRUE(refuses("glowtool b.png -o o.png", "incomplete or damaged"));
  }
  write_png("b.png", {header, {"IDAT", deflated(rows)}, {"IEND", ""}});
  std::string file = read_text("b.png");
  file[file.size() / 2] ^= 1;
  write_text("b.png", file);
  EXPECT_TRUE(refuses("glowtool b.png -o o.png", "incomplete or damaged"));
}

TEST_F(Png, IsNotMuchLargerThanLibpngsDefault) {
  glowtool("$DATA/beauty.exr $DATA/mask.exr -o denoised.png");
  glowtool("$DATA/shot.exr -o noisy.png");
  const Image cell = noise(64, 64, "R,G,B,A");
  save("sheet.exr",
       Image(320, 64, "R,G,B,A", [&](int x, int y, int c) { return cell.at(x % 64, y, c); }).as("half"));
  glowtool("sheet.exr --full-frame --strength 0 -o sheet.png");
  Image corner = noise(64, 64, "R,G,B", 1, 4).as("half");
  corner.display = {0, 0, 1600, 900};
  save("empty.exr", corner);
  glowtool("empty.exr -o empty.png");
  for (const std::string name : {"denoised.png", "noisy.png", "sheet.png", "empty.png"}) {
    // These are libpng's own defaults: any of the five filters, and zlib's strategy for them.
    save("theirs.png", load(name).with("png:filter", std::vector{248.F}).with("compression", "filtered"));
    EXPECT_LE(
        static_cast<double>(read_text(name).size()) / static_cast<double>(read_text("theirs.png").size()),
        1.1)
        << name;
  }
}

TEST_F(Png, ALargeOneStreamsWithTheSameBytesAtAnyThreadCount) {
  Image corner = noise(64, 64, "R,G,B", 1, 4).as("half");
  corner.display = {0, 0, 6000, 6000};
  save("b.exr", corner);
  glowtool("b.exr -o b.png -o b.jpg");
  // Either has 108 MB of pixels.
  for (const std::string format : {"png", "jpg"}) {
    const std::string limit = can_limit_memory ? "ulimit -d 150000;" : "";
    EXPECT_EQ(shell(fmt::format("glowtool b.{0} -o 5.{0} --threads 5 && {1} glowtool b.{0} -o 1.{0} "
                                "--threads 1 && cmp 1.{0} 5.{0}",
                                format, limit))
                  .status,
              0)
        << format;
  }
}

TEST_F(Jpeg, KeepsAtLeastItsQualityAndItsSubsampling) {
  save("b.ppm", noise(50, 70).as("uint8"));
  for (const std::string options :
       {"-quality 100 -sample 1x1", "-quality 98 -sample 2x1", "-quality 60 -sample 2x2 -progressive",
        "-sample 1x2 -restart 1", "-grayscale"}) {
    ASSERT_EQ(shell("cjpeg " + options + " b.ppm > b.jpg").status, 0);
    glowtool("b.jpg -o o.jpg");
    const auto theirs = jpeg_segments("b.jpg");
    const auto ours = jpeg_segments("o.jpg");
    EXPECT_EQ(bytes_of(ours, "C0") + bytes_of(ours, "C2"), bytes_of(theirs, "C0") + bytes_of(theirs, "C2"))
        << options;
    EXPECT_TRUE(std::ranges::equal(bytes_of(ours, "DB"), bytes_of(theirs, "DB"),
                                   [](uint8_t step, uint8_t was) { return step <= was; }))
        << options;
    EXPECT_EQ(largest_difference(glow("b.jpg" + unchanged, "o.png"), load("b.jpg")), 0) << options;
  }
}

TEST_F(Jpeg, ACutAnywhereIsAnError) {
  save("b.ppm", noise(64, 64).as("uint8"));
  for (const std::string options : {"", "-progressive", "-arithmetic", "-restart 1"}) {
    const std::string whole = shell("cjpeg " + options + " b.ppm").out;
    for (size_t percent = 5; percent < 100; percent += 9) {
      write_text("cut.jpg", whole.substr(0, whole.size() * percent / 100));
      EXPECT_TRUE(refuses("glowtool cut.jpg -o o.png", "incomplete or damaged")) << options << percent;
    }
    EXPECT_TRUE(refuses("glowtool diff -q golden.jpg cut.jpg --update", "incomplete or damaged", 2));
  }
}

}  // namespace
}  // namespace test::png_jpeg_test
