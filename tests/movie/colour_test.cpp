// A movie's codes, against the standards' formulas in float64.
#include <cmath>
#include <random>

#include "support/movies.h"
#include "support/reference.h"

namespace test::movie_colour_test {
namespace {

struct Standard {
  std::string tags;
  double red;
  double blue;
  bool is_full;
  int bits = 8;

  std::string format() const { return bits > 8 ? "yuv444p10le" : "yuv444p"; }

  std::array<double, 3> codes(double r, double g, double b) const {
    const double luma = red * r + (1 - red - blue) * g + blue * b;
    const double step = bits > 8 ? 4 : 1;
    const double span = is_full ? 256 * step - 1 : 224 * step;
    return {is_full ? luma * span : (16 + 219 * luma) * step, 128 * step + span * (b - luma) / (2 - 2 * blue),
            128 * step + span * (r - luma) / (2 - 2 * red)};
  }

  /// Of an RGB picture, as raw planes.
  std::string frame(const Image& rgb) const {
    std::string bytes;
    for (int c = 0; c < 3; ++c) {
      for (int y = 0; y < rgb.data.height; ++y) {
        for (int x = 0; x < rgb.data.width; ++x) {
          const auto code = std::lround(codes(rgb.at(x, y, 0), rgb.at(x, y, 1), rgb.at(x, y, 2)).at(c));
          bytes += static_cast<char>(code & 255);
          if (bits > 8) bytes += static_cast<char>(code >> 8);
        }
      }
    }
    return bytes;
  }
};

class MovieColour : public WithFfmpeg {
 protected:
  /// Lossless, with the bytes as they are.
  static void store(const std::string& name, const std::string& bytes, const std::string& format,
                    const std::string& size, const std::string& tags = "") {
    write_text("raw", bytes);
    ffmpeg(fmt::format("-f rawvideo -pix_fmt {} -s {} {} -i raw {} -c:v ffv1 {}", format, size, tags, tags,
                       name));
  }
  static std::string random_bytes(size_t count, unsigned seed) {
    std::mt19937 random(seed);
    std::string bytes(count, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    return bytes;
  }
};

const std::vector<Standard> standards{{"-colorspace bt709 -color_range tv", 0.2126, 0.0722, false},
                                      {"-colorspace bt709 -color_range pc", 0.2126, 0.0722, true},
                                      {"-colorspace smpte170m -color_range tv", 0.299, 0.114, false},
                                      {"-colorspace bt470bg -color_range pc", 0.299, 0.114, true, 10},
                                      {"-colorspace bt2020nc -color_range tv", 0.2627, 0.0593, false, 10}};

TEST_F(MovieColour, EachMatrixAndRangeIsReadAndWritten) {
  const Image picture = Image(
      48, 32, "R,G,B", [rgb = noise(48, 32)](int x, int y, int c) { return 0.1 + 0.5 * rgb.at(x, y, c); });
  const Image light = dot(48, 32, 20, 12, 30);
  save("light.exr", light);
  const Image halo = exact_glow(light, {.size = 6, .weights = {1}});
  const Image glowing = picture.mapped(
      [&](int x, int y, int c) { return to_srgb(from_srgb(picture.at(x, y, c)) + halo.at(x, y, c)); });
  for (const Standard& standard : standards) {
    SCOPED_TRACE(standard.tags);
    store("a.mkv", standard.frame(picture), standard.format(), "48x32", standard.tags);
    EXPECT_LE(largest_difference(glow("a.mkv --strength 0", "o.png"), picture),
              standard.bits > 8 ? 0.5 / 255 : 2.2 / 255);

    glowtool("a.mkv light.exr --mask-as light --size 6px --octaves 1 -o o.mkv");
    const std::string entries = "stream=pix_fmt,color_range,color_space";
    EXPECT_EQ(facts("o.mkv", entries), facts("a.mkv", entries));
    const std::string got = ffmpeg("-i o.mkv -f rawvideo -");
    const std::string expected = standard.frame(glowing);
    ASSERT_EQ(got.size(), expected.size());
    for (size_t i = 0; i < got.size(); i += standard.bits > 8 ? 2 : 1) {
      const auto code = [&](const std::string& bytes) {
        return static_cast<uint8_t>(bytes[i]) + (standard.bits > 8 ? 256 * bytes[i + 1] : 0);
      };
      ASSERT_NEAR(code(got), code(expected), 2) << i;
    }
  }
}

TEST_F(MovieColour, AnUntaggedMatrixGoesByTheSize) {
  for (const auto& [width, standard] : {std::pair{1280, standards[0]}, {720, standards[2]}}) {
    const Image picture = solid(width, 8, {0.8, 0.3, 0.1});
    store("a.mkv", standard.frame(picture), "yuv444p", fmt::format("{}x8", width));
    EXPECT_LE(largest_difference(glow("a.mkv --strength 0", "o.png"), picture), 1.5 / 255) << width;
    glowtool("a.mkv -o o.mkv");
    EXPECT_EQ(facts("o.mkv", "stream=color_space"), "unknown,");
    // At another size a player might assume the other.
    glowtool("a.mkv -o o.mkv --pad 2");
    EXPECT_EQ(facts("o.mkv", "stream=color_space"), width == 720 ? "smpte170m," : "bt709,");
  }
}

TEST_F(MovieColour, WithoutGlowEveryCodeIsKept) {
  // Noise is mostly colour that RGB cannot hold, and the sizes are odd.
  for (unsigned seed = 1;
       const std::string format : {"yuv420p", "yuv422p", "yuva444p", "yuv420p16le", "bgra", "gbrp16le"}) {
    const std::string size = fmt::format("{}x{}", 31 + 14 * seed, 71 - 8 * seed);
    store("a.mkv", random_bytes(60'000, seed++), format, size);
    glowtool("a.mkv --strength 0 -o o.mkv");
    EXPECT_EQ(largest_step(pixels("o.mkv", format), pixels("a.mkv", format)), 0) << format;
  }
}

TEST_F(MovieColour, HalvedColourIsWhereItsTagSays) {
  // Cr rises by 4 codes from each of its samples to the next, both ways.
  std::string bytes(size_t{32} * 32 * 5 / 4, '\x80');
  for (int i = 0; i < 256; ++i) bytes += static_cast<char>(68 + 4 * (i % 16) + 4 * (i / 16));
  for (const auto& [site, left, top] :
       {std::tuple{"left", 0.0, 0.5}, {"center", 0.5, 0.5}, {"topleft", 0.0, 0.0}}) {
    store("a.mkv", bytes, "yuv420p", "32x32",
          fmt::format("-color_range pc -chroma_sample_location {}", site));
    const Image got = glow("a.mkv --strength 0", "o.png");
    for (const int x : {10, 11, 20}) {
      const double difference = 68 + 2 * (x - left) + 2 * (x + 1 - top) - 128;
      EXPECT_NEAR(255 * got.at(x, x + 1, 0), 128 + 1.402 * difference, 0.51) << site << x;
    }
  }
}

TEST_F(MovieColour, BarsSurviveH264) {
  ffmpeg("-f lavfi -i smptehdbars=640x360:d=0.2 -qp 0 -pix_fmt yuv420p bars.mp4");
  glowtool("bars.mp4 --strength 0 -o o.mp4");
  const std::string got = pixels("o.mp4", "yuv420p");
  const std::string bars = pixels("bars.mp4", "yuv420p");
  ASSERT_EQ(got.size(), bars.size());
  // Any lossy codec rings a little where bars meet in a corner.
  size_t ringing = 0;
  for (size_t i = 0; i < got.size(); ++i)
    ringing += std::abs(static_cast<uint8_t>(got[i]) - static_cast<uint8_t>(bars[i])) > 2 ? 1 : 0;
  EXPECT_LT(ringing, got.size() / 5000);
  const auto middles = [](const std::string& file) {
    return ffmpeg("-i " + file + " -vf crop=640:200:0:0 -f rawvideo -");
  };
  EXPECT_LE(largest_step(middles("o.mp4"), middles("bars.mp4")), 2);
}

TEST_F(MovieColour, HdrGlowsInLightAndKeepsItsTags) {
  const Standard& standard = standards[4];
  // 0.58 in PQ and 0.75 in HLG are white, which has a light of 1.
  for (const auto& [curve, white] : {std::pair{"smpte2084", 0.5807}, {"arib-std-b67", 0.75}}) {
    store("a.mkv", standard.frame(flat(64, 64, white)), standard.format(), "64x64",
          fmt::format("{} -color_primaries bt2020 -color_trc {}", standard.tags, curve));
    EXPECT_TRUE(has_pixel(glow("a.mkv --full-frame --threshold 0 --strength 1"), 9, 9, {2, 2, 2}, 0.02))
        << curve;
    glowtool("a.mkv --full-frame --threshold 0 --strength 1 -o o.mp4 --codec h265:0");
    EXPECT_EQ(facts("o.mp4", "stream=pix_fmt,color_space,color_transfer,color_primaries"),
              fmt::format("yuv420p10le,bt2020nc,{},bt2020,", curve));
    EXPECT_TRUE(has_pixel(glow("o.mp4 --strength 0"), 9, 9, {2, 2, 2}, 0.03)) << curve;
  }
  clip("m.mp4",
       "-pix_fmt yuv420p10le -c:v libx265 -x265-params "
       "'log-level=error:colorprim=bt2020:transfer=smpte2084:colormatrix=bt2020nc:"
       "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,1):max-cll=1000,"
       "400'");
  glowtool("m.mp4 -o o.mp4");
  const auto first_frame = [](const std::string& file) {
    return facts("-read_intervals %+#1 " + file,
                 "frame_side_data=green_x,white_point_y,min_luminance,max_content");
  };
  EXPECT_TRUE(holds(first_frame("m.mp4"), "13250/50000,16450/50000,1/10000,"));
  EXPECT_EQ(first_frame("o.mp4"), first_frame("m.mp4"));
}

TEST_F(MovieColour, AReviewMovieHasTheColoursOfThePng) {
  // With a data window that starts on an odd row.
  Image render = Image(64, 71, "R,G,B,A", [](int x, int y, int c) {
                   return c == 3 ? 1 : 0.2 + 0.01 * (c == 0 ? x : y) * (c + 1);
                 }).moved_to(0, -3);
  render.display = {0, 0, 64, 64};
  save("a.exr", render);
  glowtool("a.exr -o o.png -o o.mp4 --view agx --codec h264:0");
  EXPECT_EQ(facts("o.mp4", "stream=pix_fmt,color_range,color_space,color_transfer,color_primaries"),
            "yuv420p,tv,bt709,iec61966-2-1,bt709,");
  ffmpeg("-i o.mp4 -sws_flags bilinear+accurate_rnd+full_chroma_int shown.png");
  EXPECT_LE(largest_difference(load("shown.png"), load("o.png").only("R,G,B")), 4.1 / 255);
}

TEST_F(MovieColour, AlphaIsKeptAndRisesUnderAHalo) {
  save("a.png", Image(64, 64, "R,G,B,A", [](int x, int y, int c) {
                  return c < 3 || std::hypot(x - 32, y - 32) < 8 ? 1 : 0;
                }).as("uint8"));
  const std::string look = " --look outline --size 6px";
  const Image expected = glow("a.png" + look, "expected.png").only("A");
  ASSERT_GT(expected.at(42, 32, 0), 0.05);
  for (const auto& [name, options] :
       std::map<std::string, std::string>{{"a.mov", "-c:v prores_ks -profile:v 4"},
                                          {"a.webm", "-lossless 1 -pix_fmt yuva420p"},
                                          {"a.mkv", "-c:v ffv1"}}) {
    ffmpeg(fmt::format("-i a.png {} {}", options, name));
    for (const std::string& input : {name, std::string("a.png")}) {
      glowtool(fmt::format("{} -o o{}{}{}", input, name, look, name == "a.webm" ? " --codec vp9:0" : ""));
      ffmpeg(fmt::format("{} -i o{} -pix_fmt rgba o.png", name == "a.webm" ? "-c:v libvpx-vp9" : "", name));
      EXPECT_LE(largest_difference(load("o.png").only("A"), expected), 2.1 / 255) << input << " to " << name;
    }
  }
  // White under an alpha of 0 does not come into view.
  glowtool("a.mov -o o.mp4 --strength 0");
  EXPECT_EQ(pixels("o.mp4", "yuv420p")[0], 16);
}

TEST_F(MovieColour, DitherStandsStill) {
  store("a.mkv", std::string(size_t{96} * 64 * 3 * 2, '\x80'), "yuv420p", "96x64");
  glowtool("a.mkv -o o.mkv --full-frame --threshold 0 --strength 0.01");
  const std::string frames = pixels("o.mkv", "yuv420p");
  const size_t half = frames.size() / 2;
  EXPECT_TRUE(frames.substr(0, half) == frames.substr(half));
  // The exact code is between two, and their mix comes to it.
  const double exact = 16 + 219 * to_srgb(1.01 * from_srgb(130.0 / 255)) + (128 - 16 - 219 * 130.0 / 255);
  double sum = 0;
  for (const char code : frames.substr(0, size_t{96} * 64)) sum += static_cast<uint8_t>(code);
  EXPECT_NEAR(sum / (96 * 64), exact, 0.05);
}

}  // namespace
}  // namespace test::movie_colour_test
