#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "io/cryptomatte.h"
#include "support/cli.h"

namespace test::objects_test {
namespace {

const std::vector<std::string> names{"lamp", "a,b \"c\"", "равнина", "st*r", "star", "x=y"};

double id_of(const std::string& name) { return std::bit_cast<float>(glow::cryptomatte_id(name)); }

std::string manifest() {
  std::string json;
  for (const std::string& name : names)
    json += fmt::format("{}{:?}:\"{:08x}\"", json.empty() ? "{" : ",", name, glow::cryptomatte_id(name));
  return json + "}";
}

/// Object k fills the columns 10k + 2 … 10k + 5, and half covers the next.
double cover(int x) { return x % 10 == 6 ? 0.5 : static_cast<double>(x % 10 >= 2 && x % 10 < 6); }

Image ranks(const std::string& channels = "Crypto00.r,Crypto00.g,Crypto00.b,Crypto00.a") {
  return {60, 20, channels, [](int x, int, int c) {
            return c == 0 && cover(x) > 0 ? id_of(names[x / 10]) : static_cast<double>(c == 1) * cover(x);
          }};
}

Image described(const Image& image) {
  return image.with("cryptomatte/1a2b3c4/name", "Crypto").with("cryptomatte/1a2b3c4/manifest", manifest());
}

Image scene(double object, double background) {
  return {60, 20, "R,G,B", [=](int x, int, int) { return std::lerp(background, object, cover(x)); }};
}

class Objects : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    save("b.exr", scene(8, 1));
    save("c.exr", described(ranks()));
  }
  static Image source(const std::string& arguments) {
    return glow(arguments + " --show source --type float");
  }
  /// The light of the objects alone, with these gains.
  static Image lit(const std::vector<double>& gains) {
    return {60, 20, "R,G,B", [=](int x, int, int) { return 8 * cover(x) * gains[x / 10]; }};
  }
  /// Their neighbours count as background, which takes a little from each edge.
  static constexpr double tolerance = 0.15;
};

TEST(CryptomatteIds, AreThoseOfTheSpecification) {
  EXPECT_EQ(glow::cryptomatte_id("torus"), 0xf19c73fdU);
  EXPECT_EQ(glow::cryptomatte_id("bunny"), 0x13851a76U);
  EXPECT_EQ(glow::cryptomatte_id("равнина"), 0x9623511eU);
  EXPECT_EQ(glow::cryptomatte_id("obj45"), 0x00f34d5cU);
  EXPECT_EQ(glow::cryptomatte_id("obj520"), 0x7f3b01edU);
}

TEST_F(Objects, AreChosenByAnyNameWithAGain) {
  EXPECT_LE(largest_difference(source(R"(b.exr c.exr --crypto 'a,b "c"' --crypto равнина=0.5 --crypto x=y)"),
                               lit({0, 1, 0.5, 0, 0, 1})),
            tolerance);
  EXPECT_LE(largest_difference(source("b.exr c.exr --crypto 'st*r'"), lit({0, 0, 0, 1, 0, 0})), tolerance)
      << "a name as typed is literal";
  EXPECT_LE(largest_difference(source("b.exr c.exr --crypto 's*r=0.25' --crypto '*a*r=0.5'"),
                               lit({0, 0, 0, 0.25, 0.75, 0})),
            tolerance);
}

TEST_F(Objects, ADarkOneOnABrightBackgroundHasNoRim) {
  save("b.exr", scene(0, 20));
  EXPECT_LE(source("b.exr c.exr --crypto '*'").peak(), 1e-3);
  save("m.exr", Image(60, 20, "Y", [](int x, int, int) { return cover(x); }));
  EXPECT_LE(source("b.exr m.exr --mask-as coverage").peak(), 1e-3);
  EXPECT_NEAR(source("b.exr m.exr").peak(), 5, 1e-3) << "as a weight it has one";
}

TEST_F(Objects, KeepTheEnergyThatTheyEmitInARender) {
  const auto energy = [](const std::string& options) {
    return glow("$DATA/shot.exr --show source --type float " + options)
        .only("ViewLayer.Combined.R,ViewLayer.Combined.G,ViewLayer.Combined.B")
        .sum();
  };
  const Image shot = load(data("shot.exr"));
  const Image emit = shot.only("ViewLayer.Emit.R,ViewLayer.Emit.G,ViewLayer.Emit.B");
  // The bulbs hang in the top quarter of the frame, and the neon is below it.
  const double bulbs = emit.cropped({0, 0, 480, 60}).sum();
  for (const std::string from : {"", " --glow-layer Emit"}) {
    EXPECT_NEAR(energy("--crypto 'bulb_*'" + from) / bulbs, 1, 0.05) << from;
    EXPECT_NEAR(energy("--crypto 'neon_*=2'" + from) / (emit.sum() - bulbs), 2, 0.1) << from;
    EXPECT_NEAR(energy("--crypto material:bulb" + from) / bulbs, 1, 0.05) << from;
  }
}

TEST_F(Objects, PickOutOfAMaskOfLight) {
  Image both = described(ranks());
  const Image beauty = scene(1, 1);
  both.channels.insert(both.channels.end(), {"R", "G", "B"});
  both.types.resize(7, "float");
  both.samples.insert(both.samples.end(), beauty.samples.begin(), beauty.samples.end());
  save("both.exr", both);
  save("light.exr", scene(8, 0));
  EXPECT_LE(
      largest_difference(source("both.exr light.exr --crypto lamp=2").only("R,G,B"), lit({2, 0, 0, 0, 0, 0})),
      tolerance);
}

TEST_F(Objects, AnUnmatchedNameListsNearOnes) {
  EXPECT_TRUE(refuses("glowtool b.exr c.exr -o o.exr --crypto lmap",
                      "'lmap' matches no Cryptomatte name; the nearest are lamp"));
  EXPECT_LE(largest_difference(source("b.exr c.exr --crypto gone --crypto lamp --allow-unmatched"),
                               lit({1, 0, 0, 0, 0, 0})),
            tolerance);
  EXPECT_TRUE(refuses("glowtool b.exr -o o.exr --crypto lamp", "has no Cryptomatte"));
}

TEST_F(Objects, AreFoundHoweverTheCryptomatteIsStored) {
  const Image usual = source("b.exr c.exr --crypto lamp");
  save("long.exr", described(ranks("Crypto00.red,Crypto00.green,Crypto00.blue,Crypto00.alpha")));
  save("bare.exr", ranks());
  save("parts.exr", {described(flat(60, 20, 0)).with("name", "rgba"),
                     ranks("R,G,B,A").cropped({1, 0, 50, 20}).with("name", "Crypto00")});
  for (const std::string file : {"long.exr", "bare.exr", "parts.exr"}) {
    EXPECT_LE(largest_difference(source("b.exr --crypto lamp " + file), usual), 1e-5) << file;
  }
  EXPECT_TRUE(refuses("glowtool b.exr bare.exr -o o.exr --crypto 'la*'", "no manifest"));
  EXPECT_TRUE(refuses("glowtool b.exr bare.exr -o o.exr --crypto lmap", "matches no Cryptomatte name"));
  save("half.exr", described(ranks()).as("half"));
  EXPECT_TRUE(refuses("glowtool b.exr half.exr -o o.exr --crypto lamp", "stored as half"));
}

TEST_F(Objects, ASidecarManifestIsReadAndTravels) {
  shell("mkdir in elsewhere");
  save("in/s.exr", {scene(8, 1).with("name", "rgba"), ranks()
                                                          .with("name", "ids")
                                                          .with("cryptomatte/0/name", "Crypto")
                                                          .with("cryptomatte/0/manif_file", "s.json")});
  EXPECT_TRUE(refuses("glowtool in/s.exr -o o.exr --crypto 'la*'", "in/s.json: cannot open"));
  write_text("in/s.json", "[not json");
  EXPECT_TRUE(refuses("glowtool in/s.exr -o o.exr --crypto 'la*'", "is not a JSON object"));
  write_text("in/s.json", "\xef\xbb\xbf" + manifest() + "\r\n");
  glowtool("in/s.exr -o elsewhere/s.exr --crypto 'la*' --strength 0");
  EXPECT_LE(largest_difference(source("elsewhere/s.exr --crypto 'la*'"), lit({1, 0, 0, 0, 0, 0})), tolerance);
}

TEST_F(Objects, AreChosenByIndex) {
  const Image index(60, 20, "id", [](int x, int, int) { return x / 10 * static_cast<int>(cover(x)); });
  const Image expected(60, 20, "R,G,B", [&](int x, int y, int) {
    return 8 * std::array{0, 1, 0, 3, 0, 0}.at(static_cast<size_t>(index.at(x, y, 0)));
  });
  for (const std::string type : {"uint", "float", "half"}) {
    save("i.exr", index.as(type));
    EXPECT_EQ(largest_difference(source("b.exr i.exr --id 1 --id 3=3"), expected), 0) << type;
  }
  save("i.png", Image(60, 20, "Y", [&](int x, int y, int) { return index.at(x, y, 0) / 255; }).as("uint8"));
  EXPECT_EQ(largest_difference(source("b.exr i.png --id 1 --id 3=3"), expected), 0);
  EXPECT_TRUE(refuses("glowtool b.exr i.exr -o o.exr --id 9", "others there are 0, 1, 2, 3, 4, 5"));
  EXPECT_TRUE(holds(glowtool("$DATA/shot.exr -o o.exr --id 1").err, "1 of ViewLayer.IndexOB"));
}

TEST_F(Objects, TermsInALookFileHaveTheirOwnTintAndThreshold) {
  write_text("l.toml",
             "knee = 0\n[[crypto]]\nname = 'lamp'\ntint = [1, 0.5, 0]\n[[crypto]]\nname = 'star'\nthreshold "
             "= 6\ngain = '1:0,3:4'\n");
  const Image got = source("b.exr c.exr --look l.toml --frame 2");
  EXPECT_NEAR(got.at(3, 5, 1), 4, 1e-4);
  EXPECT_EQ(got.at(3, 5, 2), 0);
  EXPECT_NEAR(got.at(43, 5, 2), 2 * (8 - 6), 1e-4);
}

TEST_F(Objects, AsCyclesNamesThem) {
  const auto light = [](const std::string& arguments) { return glow(arguments + " --show glow").sum(); };
  // Its manifest gives the hash of this name without the flip of bit 23.
  const double by_name = light(sample("blender_names.exr") + " --crypto Cube.181");
  EXPECT_GT(by_name, 10);
  EXPECT_EQ(light("blender_names.exr --crypto '*.181'"), by_name);
  // It escapes no quotes.
  const double tube = light(sample("blender_quotes.exr") + R"( --crypto 'neon_12" tube')");
  EXPECT_GT(tube, 10);
  EXPECT_NEAR(light("blender_quotes.exr --crypto 'neon_*'"),
              tube + light("blender_quotes.exr --crypto neon_blue"), 0.01 * tube);
}

TEST_F(Objects, ComeFromTheBeautysViewAndViewLayer) {
  for (const std::string name : {"blender_stereo.exr", "blender_stereo_interleaved.exr"}) {
    const Image got = glow(sample(name) + " --crypto lamp --show glow", "o.tif");
    for (const auto& [channel, sum] : {std::pair{"R", 739}, {"G", 369}, {"B", 74}})
      EXPECT_NEAR(got.only(channel).sum(), sum, 2) << name;
  }
  for (const std::string layer : {"Front", "Back"}) {
    const Result result = glowtool(fmt::format("{} --beauty-layer {}.Combined --crypto 'lamp_*' -o o.exr",
                                               sample("blender_view_layers.exr"), layer));
    EXPECT_TRUE(holds(result.err, layer + ".CryptoObject"));
    EXPECT_FALSE(holds(result.err, "all black"));
  }
}

TEST_F(Objects, AThousandTermsTakeLittleMemory) {
  if (!can_limit_memory) GTEST_SKIP() << "needs a memory limit";
  const auto name_at = [](int x, int y) { return std::to_string(y / 9 * 25 + x / 26); };
  save("many.exr",
       Image(640, 360, "R,G,B,Crypto00.r,Crypto00.g,Crypto00.b,Crypto00.a", [&](int x, int y, int c) {
         return c == 3 ? id_of(name_at(x, y)) : static_cast<double>(c < 5);
       }).with("cryptomatte/1a2b3c4/name", "Crypto"));
  std::string look;
  for (int i = 0; i < 1000; ++i) look += fmt::format("[[crypto]]\nname = '{0}'\nthreshold = 0.{0:04}\n", i);
  write_text("many.toml", look);
  EXPECT_EQ(shell("ulimit -d 200000; glowtool many.exr --look many.toml --threads 2 -q -o o.exr").err, "");
}

}  // namespace
}  // namespace test::objects_test
