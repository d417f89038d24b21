// Several glows in a look, and looks that build on looks.

#include <fmt/format.h>

#include "support/cli.h"

namespace test::stack_test {
namespace {

class Stacks : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    save("b.exr", noise(60, 40, "R,G,B", 1, 4));
  }

  /// With the look that it records.
  static std::string bytes(const std::string& job) {
    glowtool(job + " -o out.exr");
    return read_text("out.exr");
  }

  static testing::AssertionResult refuses_look(const std::string& text, const std::string& cause) {
    write_text("l.toml", text);
    return refuses("glowtool b.exr -o o.exr --look l.toml", cause, 2);
  }
};

TEST_F(Stacks, TheCommandLineAFileAndARecordAgree) {
  write_text("l.toml",
             "version = 2\n[[glow]]\nbase = 'neon'\ncrypto = ['neon_*']\n[[glow]]\nbase = 'star'\nfull-frame "
             "= true\nthreshold = 20\n");
  const std::string first =
      bytes("$DATA/shot.exr --look neon --crypto 'neon_*' --look star --full-frame --threshold 20");
  shell("mv out.exr earlier.exr; glowtool looks l.toml > printed.toml");
  for (const std::string look : {"l.toml", "earlier.exr", "printed.toml"})
    EXPECT_TRUE(bytes("$DATA/shot.exr --look " + look) == first) << look;
}

TEST_F(Stacks, EachGlowTakesItsLightFromTheInputs) {
  const std::string job = "$DATA/shot.exr --type float -o o.exr --glow-out glow.exr ";
  const auto glow_by = [&](const std::string& options) {
    glowtool(job + options);
    return load("glow.exr");
  };
  const std::array<std::string, 3> glows{"--look neon --crypto 'neon_*' ",
                                         "--look star --full-frame --threshold 20 ", "--look haze "};
  const std::array alone{glow_by(glows[0]), glow_by(glows[1]), glow_by(glows[2])};
  const Image sum = alone[0].mapped([&](int x, int y, int c) {
    return alone[0].at(x, y, c) + alone[1].at(x, y, c) + alone[2].at(x, y, c);
  });
  for (const Image& one : alone) EXPECT_GT(one.peak(), 0.1);
  EXPECT_LE(largest_difference(glow_by(glows[0] + glows[1] + glows[2]), sum), 1e-5 * sum.peak());
  EXPECT_TRUE(holds(glowtool(job + glows[0] + glows[1]).err, "; that of glow 2 is the beauty above 20"));
}

TEST_F(Stacks, OptionsBelongToTheLookThatTheyFollow) {
  const std::string usual = bytes("b.exr --look neon --strength 2 --look haze --blend screen");
  EXPECT_TRUE(bytes("b.exr --strength 2 --blend screen --look neon --look haze") == usual);
  EXPECT_TRUE(bytes("b.exr --blend add --look neon --strength x --strength 2 --look haze --blend screen") ==
              usual);
  EXPECT_FALSE(bytes("b.exr --look neon --look haze --strength 2 --blend screen") == usual);

  write_text("two.toml", "[[glow]]\nbase = 'neon'\n[[glow]]\ntaps = [1]\n");
  EXPECT_EQ(largest_difference(
                glow("b.exr --look two.toml --strength 2 --tap-scale 0.5"),
                glow("b.exr --look neon --strength 2 --look default --taps 1 --tap-scale 0.5 --strength 2")),
            0);
  EXPECT_TRUE(refuses("glowtool b.exr -o o.exr --look ogre --look neon --tap-scale 2",
                      "has no effect without taps", 2));
}

TEST_F(Stacks, AWedgeVariesTheLookThatItFollows) {
  save("b.exr", flat(200, 100, 1));
  const Image sheet = glow("b.exr b.exr --look default --wedge strength=0,1 --look default --strength 4");
  EXPECT_NEAR(sheet.at(100, 50, 0), 5, 0.01);
  EXPECT_NEAR(sheet.at(sheet.data.width / 2 + 100, 50, 0), 6, 0.01);
}

TEST_F(Stacks, AFarmTaskKeepsTheOrder) {
  const std::string job =
      "b.exr --frames 1 -o o.#.exr --strength 2 --look neon --full-frame --look haze --size 5 --look star "
      "--strength 1:0,2:1";
  ASSERT_EQ(shell("glowtool farm slurm " + job +
                  " > job.sh && SLURM_ARRAY_TASK_ID=0 bash job.sh && mv o.1.exr farm.exr")
                .status,
            0);
  glowtool(job);
  EXPECT_TRUE(read_text("o.1.exr") == read_text("farm.exr"));
}

TEST_F(Stacks, TheFirstLookGivesTheBlendAndALaterOneIsNotDroppedSilently) {
  EXPECT_TRUE(holds(glowtool("b.exr -o o.exr --look neon --look soft").err,
                    "warning: soft: its blend is conserve, but all glows share the first one's, add"));
  EXPECT_FALSE(holds(glowtool("b.exr -o o.exr --look neon --look soft --blend add").err, "warning"));
  EXPECT_FALSE(holds(glowtool("b.exr -o o.exr --look soft --look neon").err, "warning"));
  EXPECT_TRUE(holds(glowtool("looks o.exr").out, "blend = \"conserve\""));
}

TEST_F(Stacks, ABlackSourceIsNamed) {
  EXPECT_TRUE(holds(glowtool("b.exr -o o.exr --look neon --look star --threshold 100").err,
                    "b.exr: the source of glow 2 is all black"));
}

TEST_F(Stacks, BasesAndTheirImagesLieBesideTheFileThatNamesThem) {
  shell("mkdir -p looks/lens");
  save("looks/lens/k.exr", noise(5, 5));
  save("looks/d.exr", noise(7, 7));
  write_text("looks/lens/base.toml", "base = 'neon'\nkernel = 'k.exr'\nkernel-mix = 0.5\nstrength = 9");
  write_text("looks/mine.toml", "base = 'lens/base.toml'\ndirt = 'd.exr'\nstrength = 2");
  EXPECT_TRUE(
      bytes("b.exr --look looks/mine.toml") ==
      bytes("b.exr --look neon --kernel looks/lens/k.exr --kernel-mix 0.5 --dirt looks/d.exr --strength 2"));
  EXPECT_TRUE(
      refuses("glowtool b.exr -o o.exr --look looks/mine.toml --json looks/lens/base.toml", "same file", 2));
}

TEST_F(Stacks, ACircleOfBasesNamesItsFiles) {
  write_text("a.toml", "base = 'b.toml'");
  write_text("b.toml", "[[glow]]\nbase = 'neon'\n[[glow]]\nbase = './a.toml'");
  EXPECT_TRUE(refuses_look("base = 'a.toml'", "the bases form a circle: a.toml -> b.toml -> ./a.toml"));
  EXPECT_TRUE(refuses_look("base = 'l.toml'", "l.toml -> l.toml"));
}

TEST_F(Stacks, OnesThatGrowWithoutEndAreRefused) {
  for (int i = 0; i < 20; ++i) {
    write_text(fmt::format("wide{}.toml", i),
               fmt::format("[[glow]]\nbase = '{0}'\n[[glow]]\nbase = '{0}'",
                           i == 0 ? "neon" : fmt::format("wide{}.toml", i - 1)));
    write_text(fmt::format("deep{}.toml", i), fmt::format("base = 'deep{}.toml'", i + 1));
  }
  glowtool("b.exr -o o.exr --look wide4.toml");
  EXPECT_TRUE(refuses_look("base = 'wide14.toml'", "past the limit of 32 glows"));
  EXPECT_TRUE(refuses_look("base = 'deep0.toml'", "past the limit of 16"));
}

TEST_F(Stacks, AKeyInTheWrongPlaceIsToldWhereToGo) {
  EXPECT_TRUE(refuses_look("strength = 1\n[[glow]]", "line 1: strength: belongs under a [[glow]]"));
  EXPECT_TRUE(refuses_look("base = 'neon'\n[[glow]]", "line 1: base: belongs under a [[glow]]"));
  EXPECT_TRUE(refuses_look("[[glow]]\nblend = 'add'", "line 2: blend: is the same for every glow"));
  EXPECT_TRUE(refuses_look("[glow]\nstrength = 1", "start each glow with [[glow]]"));
  EXPECT_TRUE(refuses_look("glow = []", "start each glow with [[glow]]"));
  EXPECT_TRUE(refuses_look("[[glow]]\n[[crypto]]\nname = 'a'", "[[glow.crypto]]"));
  EXPECT_TRUE(refuses_look("version = 1\nbase = 'neon'", "make it 2"));
  EXPECT_TRUE(refuses_look("base = 'noen'", "line 1: base: 'noen' is not a built-in look"));
  EXPECT_TRUE(refuses_look("base = 3", "line 1: base: expected the name of a look"));
}

}  // namespace
}  // namespace test::stack_test
