#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <set>

#include "look/builtin.h"
#include "look/look_file.h"
#include "support/cli.h"

namespace test::look_test {
namespace {

using glow::Animated;

TEST(Animation, KeysAreLinearBetweenAndHeldOutside) {
  const Animated keys = Animated::parse("1012:2, 1002:0,-5:1");
  EXPECT_EQ(keys.at(-100), 1);
  EXPECT_EQ(keys.at(1002), 0);
  EXPECT_EQ(keys.at(1007), 1);
  EXPECT_EQ(keys.at(5000), 2);
}

TEST(Animation, APulseIsACosineThatStartsHigh) {
  const Animated pulse = Animated::parse("pulse(1,3,8)");
  for (const auto& [frame, value] : {std::pair{0, 3}, {2, 2}, {4, 1}, {-8, 3}, {1004, 1}})
    EXPECT_NEAR(pulse.at(frame), value, 1e-12);
}

TEST(Animation, FlickerDependsOnlyOnSeedAndFrame) {
  const Animated flicker = Animated::parse("flicker(1,2,7)");
  std::set<double> values;
  for (int frame = -100; frame < 100; ++frame) values.insert(flicker.at(frame));
  EXPECT_EQ(values.size(), 200U);
  EXPECT_NEAR(*values.begin(), 1.025, 0.025);
  EXPECT_NEAR(*values.rbegin(), 1.975, 0.025);
  EXPECT_EQ(flicker.at(5), Animated::parse(flicker.text()).at(5));
  EXPECT_NE(flicker.at(5), Animated::parse("flicker(1,2,8)").at(5));
}

TEST(LookFile, RandomLooksSurviveBeingPrintedAndRead) {
  std::mt19937 random(1);
  const auto number = [&] { return std::ldexp(1 + static_cast<double>(random()), -33); };
  const std::array names{"plain", "a \"b\" 'c'", "back\\slash\ttab", "é光", "x=1", "1.0", "[*]#"};
  for (int round = 0; round < 100; ++round) {
    glow::Look look{.glows = std::vector<glow::GlowSettings>(1 + round % 3), .blend = glow::Blend::screen};
    for (glow::GlowSettings& own : look.glows) {
      own = {.source = {.mask_channel = names.at(random() % names.size()), .threshold = number()},
             .strength = number(),
             .ceiling = number()};
      get<glow::Gaussians>(own.effects).size = {number(), round % 2 == 0};
      own.source.cryptos.push_back({names.at(random() % names.size()),
                                    Animated::parse(fmt::format("1:{},9:2", number())),
                                    {number(), 1, 0},
                                    number()});
      if (random() % 3 == 0) get<glow::Taps>(own.effects).weights = {number(), number()};
    }
    const glow::Look back = glow::parse_look_file(to_look_file(look), "test").look;
    EXPECT_EQ(to_look_file(back), to_look_file(look));
    ASSERT_EQ(back.glows.size(), look.glows.size());
    EXPECT_EQ(back.blend, look.blend);
    EXPECT_EQ(back.glows.back().source.cryptos.at(0).name, look.glows.back().source.cryptos[0].name);
    EXPECT_EQ(back.glows.back().source.mask_channel, look.glows.back().source.mask_channel);
    EXPECT_EQ(back.glows.back().strength.at(0), look.glows.back().strength.at(0));
  }
}

class Looks : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    save("b.exr", noise(90, 60, "R,G,B,A"));
  }
  static std::string bytes(const std::string& options) {
    glowtool("b.exr b.exr -o out.exr " + options);
    return read_text("out.exr");
  }
};

TEST_F(Looks, APrintedLookAndAnEarlierOutputGiveTheSameBytes) {
  const std::string listing = glowtool("looks").out;
  for (const auto& look : glow::builtin_looks()) {
    const std::string name(look.name);
    EXPECT_TRUE(holds(listing, name + " "));
    glowtool("looks " + name + " > printed.toml");
    const std::string first = bytes("--look " + name);
    shell("mv out.exr earlier.exr");
    EXPECT_TRUE(bytes("--look printed.toml") == first) << name;
    EXPECT_TRUE(bytes("--look earlier.exr") == first) << name;
  }
  EXPECT_TRUE(bytes("--look default") == bytes(""));
  EXPECT_TRUE(refuses("glowtool b.exr -o o.exr --look b.exr", "records no look"));
  EXPECT_TRUE(refuses("glowtool b.exr -o o.exr --look noen", "did you mean 'neon'?", 2));
}

TEST_F(Looks, TheCommandLineWins) {
  write_text("l.toml", "version = 2\nstrength = 3\nweights = [1, 5]\ntint = '#ff0000'");
  EXPECT_TRUE(bytes("--look l.toml --strength 1 --octaves 3") ==
              bytes("--strength 1 --octaves 3 --tint 1,0,0"));
  EXPECT_TRUE(bytes("--look ogre --size 5") ==
              bytes("--size 5 --strength 4 --edge clamp --space stored --mask-as light --source-max 1"));
  EXPECT_TRUE(refuses("glowtool b.exr -o o.exr --tap-spacing 2", "has no effect without taps", 2));
}

TEST_F(Looks, AFileAsPeopleSaveItReadsTheSame) {
  write_text("clean.toml", "strength = 1.0\noctaves = 3\nedge = \"clamp\"\n");
  write_text("saved.toml", "\xef\xbb\xbf# réglages\r\nstrength=1\r\n\r\noctaves = 3.0 \r\nedge = 'Clamp'");
  EXPECT_TRUE(bytes("--look saved.toml") == bytes("--look clean.toml"));
}

TEST_F(Looks, AMistakeIsGivenItsLineAndTheNearestName) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"\n\nstrenght = 1", "line 3: there is no setting 'strenght'; did you mean 'strength'?"},
           {"\nblend = 'scren'",
            "line 2: blend: 'scren' is not one of add, screen, conserve, alpha-add, behind; did you mean "
            "'screen'?"},
           {"[[crypto]]\nname = 'a'\ngian = 2", "line 3: 'gian' is not one of"},
           {"[[crypto]]\ngain = 2", "line 1: this term has no name"},
           {"", "is empty"},
           {"strength = 0,5", "line 1"},
           {"size = 12%", "line 1"},
           {"\n[[@glow]]", "line 2"},
           {"taps = [1, }", "line 1"},
           {"strength = nan", "line 1: strength"},
           {"version = 3\nfuture = 1", "needs a newer glowtool"},
           {"# caf\xe9\n", "UTF-8"},
           {std::string("\xff\xfes\0", 4), "UTF-8"}}) {
    write_text("l.toml", text);
    EXPECT_TRUE(refuses("glowtool b.exr -o o.exr --look l.toml", message, 2));
  }
}

TEST_F(Looks, AnAnimatedStillNeedsItsNumber) {
  EXPECT_EQ(
      largest_difference(glow("b.exr --strength 1001:0,1005:2 --frame 1002"), glow("b.exr --strength 0.5")),
      0);
  EXPECT_TRUE(refuses("glowtool b.exr -o o.exr --strength 1001:0,1005:2", "--frame", 2));
}

TEST_F(Looks, AWedgeIsALabelledGrid) {
  save("b.exr", flat(200, 100, 0.25));
  const Image sheet = glow("b.exr b.exr --mask-as light --wedge strength=0,1,2 --wedge 'tint=1,1,1;1,0,0'");
  const int across = sheet.data.width / 3;
  const int down = sheet.data.height / 2;
  for (int column = 0; column < 3; ++column) {
    EXPECT_NEAR(sheet.at(column * across + 100, 50, 1), 0.25 * (1 + column), 1e-3);
    EXPECT_NEAR(sheet.at(column * across + 100, down + 50, 1), 0.25, 1e-3);
  }
  EXPECT_GT(sheet.cropped({0, 107, across, 18}).peak(), 0.8) << "a label";
  EXPECT_TRUE(refuses("glowtool b.exr -o o.exr --wedge strength=1,x", "--wedge strength: 'x'", 2));
}

TEST_F(Looks, BuffersShowEveryStage) {
  save("b.exr", flat(200, 100, 0.25));
  const Image sheet = glow("b.exr b.exr --look ogre --show buffers");
  // The beauty, the source, its buffer, that blurred along x, the glow and the result.
  const std::array expected{0.25, 0.25, 0.25, 0.25, 1.0, 1.25};
  for (int tile = 0; tile < 6; ++tile) {
    EXPECT_NEAR(sheet.at(tile % 3 * sheet.data.width / 3 + 100, tile / 3 * sheet.data.height / 2 + 50, 0),
                expected.at(tile), 1e-4)
        << tile;
  }
}

}  // namespace
}  // namespace test::look_test
