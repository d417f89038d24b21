#include "support/containers.h"
#include "support/movies.h"

namespace test::animation_test {
namespace {

class MovieAnimations : public WithFfmpeg {
 protected:
  /// Few enough colours for a GIF, a clear corner, uneven times, and two frames that are the same.
  static std::string animation(const std::string& name, const std::string& options) {
    for (int frame = 0; frame < 4; ++frame) {
      save(fmt::format("f{}.png", frame),
           Image(24, 16, "R,G,B,A", [&](int x, int y, int c) {
             const bool is_clear = x < 4 + 2 * std::min(frame, 2) && y < 4;
             if (is_clear) return 0.0;
             return c == 3 ? 1 : (x / 4 + c * y / 4 + std::min(frame, 2)) % 6 / 5.0;
           }).as("uint8"));
    }
    const std::string palette =
        name.ends_with(".gif") ? ",split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none" : "";
    ffmpeg(
        fmt::format("-i f%d.png -filter_complex 'settb=1/100,setpts=5*N*N+3*N{}' -fps_mode passthrough "
                    "-enc_time_base 1/100 -final_delay {} {} {}",
                    palette, palette.empty() ? "0.7" : "70", options, name));
    return name;
  }
  /// With black under whatever is clear.
  static std::string shown(const std::string& file) {
    std::string rgba = pixels(file, "rgba");
    for (size_t i = 0; i < rgba.size(); i += 4) {
      if (rgba[i + 3] == 0) rgba.replace(i, 3, 3, '\0');
    }
    return rgba;
  }
  static std::string durations(const std::string& file) { return facts(file, "packet=duration_time"); }
};

TEST_F(MovieAnimations, GoRoundEveryFormatUnchanged) {
  animation("a.apng", "-plays 3");
  glowtool("a.apng --strength 0 -o b.webp");
  glowtool("b.webp --strength 0 -o c.gif");
  glowtool("c.gif --strength 0 -o d.png");
  EXPECT_EQ(durations("a.apng"), "0.080000,0.180000,0.280000,0.700000,");
  for (const std::string name : {"c.gif", "d.png"}) {
    EXPECT_EQ(largest_step(shown(name), shown("a.apng")), 0) << name;
    EXPECT_EQ(durations(name), durations("a.apng")) << name;
  }
  EXPECT_EQ(bytes_of(png_chunks("d.png"), "acTL"), bytes_of(png_chunks("a.apng"), "acTL"));
  // Three plays are two repeats.
  EXPECT_TRUE(holds(read_text("c.gif"), std::string("NETSCAPE2.0\3\1\2\0", 15)));
}

TEST_F(MovieAnimations, AGifKeepsItsLooping) {
  for (const std::string loop : {"-1", "0", "5"}) {
    glowtool(animation("a.gif", "-loop " + loop) + " --strength 0 -o o.gif");
    const auto looping = [](const std::string& file) {
      return holds(file, "NETSCAPE") ? file.substr(file.find("NETSCAPE"), 16) : "";
    };
    EXPECT_EQ(looping(read_text("o.gif")), looping(read_text("a.gif"))) << loop;
    EXPECT_EQ(largest_step(shown("o.gif"), shown("a.gif")), 0);
  }
}

TEST_F(MovieAnimations, AnApngKeepsEveryCode) {
  for (const std::string format : {"rgb24", "rgba", "rgb48be", "pal8", "gray"}) {
    glowtool(clip("a.apng", "-pix_fmt " + format) + " --strength 0 -o o.apng");
    const std::string as = format.ends_with("be") ? format : "rgb24";
    EXPECT_EQ(largest_step(pixels("o.apng", as), pixels("a.apng", as)), 0) << format;
    EXPECT_EQ(times("o.apng"), times("a.apng")) << format;
  }
}

TEST_F(MovieAnimations, ShareOnePaddingAndShowAHaloInAGif) {
  glowtool(animation("a.apng", "") + " --look outline --size 4px --pad auto -o o.apng -o o.gif -o o.#.png");
  const Image third = load("o.3.png");
  EXPECT_GT(third.data.width, 30);
  EXPECT_EQ(largest_step(pixels("o.apng", "rgba"), pixels("o.%d.png", "rgba")), 0);
  const auto cover = [](const std::string& rgba) {
    double sum = 0;
    for (size_t i = 3; i < rgba.size(); i += 4) sum += static_cast<uint8_t>(rgba[i]);
    return sum;
  };
  EXPECT_NEAR(cover(pixels("o.gif", "rgba")) / cover(pixels("o.apng", "rgba")), 1, 0.05);
}

TEST_F(MovieAnimations, AStillOfOneNeedsNoFfmpeg) {
  const std::string program = "PATH=/nowhere $(command -v glowtool) ";
  for (const std::string name : {"animated.png", "animated.webp"}) {
    EXPECT_TRUE(holds(shell(program + sample(name) + " -o o.jpg").err, "only its first frame"));
    output_of(fmt::format("{}{} --strength 0 --frame 1 -o {}.png", program, name, name));
  }
  EXPECT_EQ(largest_difference(load("animated.png.png"), load("animated.png")), 0);
  EXPECT_EQ(bytes_of(png_chunks("animated.png.png"), "acTL"), "");
  // The WebP stores only the rectangle that is not clear.
  EXPECT_EQ(largest_difference(load("animated.webp.png").only("A"), load("animated.png").only("A")), 0);
}

}  // namespace
}  // namespace test::animation_test
