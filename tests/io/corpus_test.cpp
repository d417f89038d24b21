// Public files by other authors, from the folders that $GLOW_CORPUS and $GLOW_EVERYDAY name.
#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <sstream>

#include "support/cli.h"
#include "support/containers.h"

namespace test::corpus_test {
namespace {

class PublicFiles : public Cli {
 protected:
  /// Makes `link` lead to the folder that `variable` names, or skips the test.
  void set_up(const char* variable, const char* link) {
    Cli::SetUp();
    const char* folder = std::getenv(variable);
    if (!folder || !*folder) GTEST_SKIP() << variable << " is not set";
    std::filesystem::create_directory_symlink(folder, link);
  }
};

class Corpus : public PublicFiles {
 protected:
  void SetUp() override { set_up("GLOW_CORPUS", "c"); }
};

TEST_F(Corpus, EveryFileIsProcessedOrRefusedAndAnotherReaderOpensTheResult) {
  std::istringstream manifest(read_text("c/MANIFEST.tsv"));
  std::string row;
  std::getline(manifest, row);
  int outputs = 0;
  while (std::getline(manifest, row)) {
    const std::string file = "c/" + row.substr(0, row.find('\t'));
    const std::string expected = row.substr(row.rfind('\t') + 1);
    if (holds(expected, "refuse: ") && !holds(expected, "or refuse")) {
      const std::string cause = expected.substr(expected.find("refuse: ") + 8);
      EXPECT_TRUE(refuses("glowtool -o o.exr " + file, cause.substr(0, cause.find(','))));
      continue;
    }
    const std::string own = "own" + file.substr(file.rfind('.'));
    glowtool(file + " -o o.exr -o o.png -o " + own);
    EXPECT_EQ(shell("oiiotool -a o.exr o.png " + own + " --printstats").status, 0) << file;
    EXPECT_EQ(load("o.exr").display.width, load("o.png").data.width) << file;
    ++outputs;
  }
  EXPECT_GT(outputs, 40);
}

TEST_F(Corpus, AtStrengthZeroNoPixelChangesOrMoves) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator("c/")) {
    const std::string file = entry.path();
    const std::string extension = entry.path().extension();
    if (!holds(" .exr .png .tif .tga .dpx .hdr .webp ", " " + extension + " ") || holds(file, "Trunks") ||
        holds(file, "sidecar") || holds(file, "_YC"))
      continue;
    const Image before = load(file);
    const Image after = glow(file + " --full-frame --strength 0", "o" + extension);
    EXPECT_EQ(after.display.width, before.display.width) << file;
    EXPECT_EQ(largest_difference(extension == ".exr" ? after.cropped(before.data) : after, before), 0)
        << file;
    for (const std::string name : {"chromaticities", "ICCProfile", "PixelAspectRatio", "oiio:Gamma"}) {
      if (before.text.contains(name) && (extension == ".exr" || name != "PixelAspectRatio")) {
        EXPECT_EQ(after.text.contains(name) ? after.text.at(name) : "", before.text.at(name))
            << file << " " << name;
      }
    }
  }
}

TEST_F(Corpus, Cryptomattes) {
  const std::string box = "c/cryptomatte/cornellBox_CryptoWildcard.0001.exr -o o.exr ";
  EXPECT_TRUE(holds(glowtool(box).err, "all black"));
  const Result info =
      glowtool("info c/cryptomatte/cornellBox_CryptoWildcard.0001.exr | grep -F '*' | head -1");
  EXPECT_TRUE(holds(glowtool(box + "--crypto '" + info.out.substr(4, info.out.size() - 5) + "'").err,
                    "in 1 of uCryptoWildcard"));
  EXPECT_FALSE(
      holds(glowtool("c/cryptomatte/multichannel.exr -o o.exr --crypto ball_asset").err, "all black"));
  const Window size = load("c/cryptomatte/sidecar_manifest.exr").display;
  save("b.exr", flat(size.width, size.height, 1));
  EXPECT_GT(glow("b.exr c/cryptomatte/sidecar_manifest.exr --crypto 'left*'").peak(), 1.1);
}

TEST_F(Corpus, StereoParts) {
  const std::string file = "c/openexr-images/multipart.0006.exr";
  EXPECT_TRUE(holds(glowtool(file + " -o o.exr").err, "rgba_right"));
  const Image source =
      glow(file + " --mask-channel whitebarmask_left --beauty-layer rgba_left --show source", "o.tif");
  EXPECT_GT(source.only("R,G,B").peak(), 0);
  EXPECT_EQ(largest_difference(load("o.exr", 4), load(file, 4)), 0);
}

TEST_F(Corpus, LuminanceAndChromaBecomeRgb) {
  const Image got = glow("c/openexr-images/Rec709_YC.exr --strength 0");
  EXPECT_EQ(got.channels, (std::vector<std::string>{"R", "G", "B"}));
  // Another program that goes through OpenEXR's RGBA interface. It changes the primaries, and so do we.
  shell("exr2aces c/openexr-images/Rec709_YC.exr aces.exr");
  const Image theirs = glow("aces.exr --strength 0", "theirs.tif");
  const Image error =
      got.mapped([&](int x, int y, int c) { return std::abs(got.at(x, y, c) - theirs.at(x, y, c)); });
  EXPECT_LE(error.sum(), 0.02 * got.sum());
}

TEST_F(Corpus, NanAndExtremeValuesDoNotSpread) {
  const auto not_finite = [](const Image& image) {
    return std::ranges::count_if(image.samples, [](double v) { return !std::isfinite(v); });
  };
  EXPECT_TRUE(holds(glowtool("c/openexr-images/BrightRingsNanInf.exr -o o.exr").err, "18 NaN or infinite"));
  EXPECT_EQ(not_finite(load("o.exr")), 18);
  EXPECT_EQ(not_finite(glow("c/openexr-images/AllHalfValues.exr")), 3 * 2048);
  EXPECT_EQ(not_finite(glow("c/openexr-images/WideFloatRange.exr c/openexr-images/WideFloatRange.exr")), 0);
  EXPECT_EQ(
      not_finite(glow(
          "c/openexr-images/BrightRingsNanInf.exr c/openexr-images/GrayRampsHorizontal.exr --show glow")),
      0);
}

TEST_F(Corpus, Windows) {
  const Image bordered = glow("c/openexr-images/t07.exr --strength 0", "o.png");
  EXPECT_EQ(bordered.data, (Window{0, 0, 481, 371}));
  EXPECT_EQ(bordered.cropped({0, 0, 481, 40}).peak(), 0);
  EXPECT_EQ(glow("c/openexr-images/t09.exr --strength 0", "o.png").peak(), 0);
}

TEST_F(Corpus, PngAndJpeg) {
  EXPECT_EQ(largest_difference(glow("c/pngsuite/basi6a08.png"), glow("c/pngsuite/basn6a08.png")), 0);
  for (const auto& [name, gamma] :
       {std::pair{"c/pngsuite/g03n2c08.png", 1 / 0.35}, {"c/pngsuite/g25n2c08.png", 1 / 2.5}}) {
    const Image stored = load(name);
    const Image linear =
        stored.mapped([&](int x, int y, int c) { return std::pow(stored.at(x, y, c), gamma); });
    EXPECT_LE(largest_difference(glow(name + std::string(" --strength 0")), linear), 2e-3) << name;
  }
  const std::string portrait = "c/exif-orientation/Portrait_6.jpg";
  EXPECT_EQ(glow(portrait, "o.jpg").text.at("Orientation"), "6");
  EXPECT_EQ(glow(portrait, "o.png").data.width, load(portrait).data.height);
  EXPECT_EQ(glow("c/openimageio/YCbCrK.jpg").channels.size(), 3U);
  EXPECT_TRUE(holds(glowtool("c/openimageio/L.dpx -o o.exr").err, "assumed to be"));
  const std::string tron = "c/panda3d/tron-color.png c/panda3d/tron-glow.png --show source";
  EXPECT_LT(glow(tron + " --mask-range 0.502,1").sum(), glow(tron).sum());
}

/// Sprites, photographs and animations.
class Everyday : public PublicFiles {
 protected:
  void SetUp() override { set_up("GLOW_EVERYDAY", "e"); }
};

TEST_F(Everyday, SpritesStayTransparent) {
  for (const std::string name :
       {"kenney/coin.png", "godot-demos/sword.png", "godot-demos/glow.png", "godot-demos/turbometer.webp",
        "godot-demos/godot_icon.tga", "godot-demos/robot_demo.png"}) {
    const std::string output = "o" + name.substr(name.rfind('.'));
    const Image before = load("e/" + name).only("A");
    const Image after = glow("e/" + name, output).only("A");
    EXPECT_LE((after.sum() - before.sum()) / static_cast<double>(before.samples.size()), 0.1) << name;
    EXPECT_EQ(largest_difference(glow("e/" + name + " --strength 0", output), load("e/" + name)), 0) << name;
  }
}

TEST_F(Everyday, PhotographsKeepTheirProfileAndGainMap) {
  const std::string rocket = "e/scikit-image/rocket.jpg";
  EXPECT_EQ(glow(rocket, "o.jpg").text.at("ICCProfile"), load(rocket).text.at("ICCProfile"));
  const std::string river = read_text("e/libavif/seine_sdr_gainmap_srgb.jpg");
  glowtool("e/libavif/seine_sdr_gainmap_srgb.jpg -o o.jpg");
  EXPECT_TRUE(read_text("o.jpg").ends_with(river.substr(river.rfind("\xff\xd8\xff"))));
  glowtool("e/image-png/cicp_pq.png -o o.png");
  EXPECT_EQ(png_colour_labels("o.png"), png_colour_labels("e/image-png/cicp_pq.png"));
}

TEST_F(Everyday, AnimationsKeepEveryFrame) {
  for (const std::string name : {"e/wuffs/animated-red-blue.apng", "e/libjxl-testdata/traffic_light.gif"}) {
    const std::string output = "o" + name.substr(name.rfind('.'));
    glowtool(fmt::format("{} --strength 0 -o {}", name, output));
    const auto frames = [](const std::string& file) {
      return shell("ffmpeg -i " + file +
                   " -pix_fmt rgba -fps_mode passthrough -enc_time_base 1/100 -f framecrc - | grep ^0 | cut "
                   "-d, -f3,6")
          .out;
    };
    EXPECT_EQ(std::ranges::count(frames(output), '\n'), 4) << name;
    EXPECT_EQ(frames(output), frames(name)) << name;
  }
}

TEST_F(Everyday, RecoveryLightsUpTheNightAndLeavesTheDay) {
  const auto changes = [&](const std::string& job) {
    const Image before = glow(job + " --strength 0", "o.png");
    std::vector<double> sorted = glow(job, "o.png").samples;
    for (size_t i = 0; i < sorted.size(); ++i) sorted[i] -= before.samples[i];
    std::ranges::sort(sorted);
    return std::pair(sorted[sorted.size() * 99 / 100], std::reduce(sorted.begin(), sorted.end()));
  };
  for (const std::string night : {"e/android-samples/monterey.jpg", "e/scikit-image/rocket.jpg"})
    EXPECT_GE(changes(night).first, 2 * changes(night + " --recover 0").first) << night;
  const std::string day = "e/libavif/seine_sdr_gainmap_srgb.jpg";
  EXPECT_LE(changes(day).second, 1.2 * changes(day + " --recover 0").second);
}

}  // namespace
}  // namespace test::corpus_test
