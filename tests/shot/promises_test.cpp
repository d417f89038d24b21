// An option is honoured or refused, an input is never lost, and a report is never stale.
#include <fmt/format.h>

#include "support/cli.h"
#include "support/json.h"

namespace test::promises_test {
namespace {

class Promises : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    save("b.exr", noise(40, 30, "R,G,B", 1, 3));
  }
  static std::string status_in(const std::string& report) { return Json::parse(read_text(report))["status"]; }
};

TEST_F(Promises, NothingThatIsReadIsWritten) {
  shell(
      "cp b.exr k.exr; cp b.exr k2.exr; echo 'strength = 1' > mine.toml; echo 'kernel = \"k.exr\"' > "
      "lens.toml");
  shell(
      "glowtool b.exr -o earlier.exr; echo 'b.exr -o o.exr' > list; echo 'b.exr -o list2.exr' > list2.exr; "
      "ln -s b.exr link.json");
  shell("mkdir -p r/pictures; glowtool b.exr -o r/pictures/0-actual.png");
  for (const std::string arguments :
       {"b.exr --wedge kernel=k2.exr,k.exr -o k.exr", "b.exr --look lens.toml -o k.exr",
        "b.exr --dirt k.exr -o o.exr --glow-out k.exr", "b.exr --aperture k.exr -o k.exr",
        "b.exr --protect k.exr -o k.exr", "b.exr --specular k.exr -o k.exr",
        "b.exr --look mine.toml --json mine.toml -o o.exr", "b.exr -o o.exr --json link.json",
        "info b.exr --json link.json", "looks mine.toml --json mine.toml", "batch list --json list",
        "diff b.exr k.exr --junit link.json", "diff b.exr r/pictures/0-actual.png --report r"}) {
    EXPECT_TRUE(refuses("glowtool " + arguments, "same file as", 2));
  }
}

TEST_F(Promises, OptionsThatWouldUndoEachOtherAreRefused) {
  sample("blender_names.exr");
  for (const std::string option : {"--crypto Cube.001", "--glow-layer Emission", "--id 1", "--glow-in-alpha"})
    EXPECT_TRUE(refuses("glowtool blender_names.exr -o o.exr --full-frame " + option,
                        "cannot be used with full-frame", 2));
  EXPECT_TRUE(refuses("glowtool b.exr -o o.jpg --alpha keep", "no alpha to keep", 2));
  EXPECT_TRUE(refuses("glowtool b.exr -o o.exr --view default", "--view", 2));
  EXPECT_TRUE(refuses("glowtool b.exr -o o.exr --wedge 'strength=1;pulse(0,1,8)'", "--frame", 2));
}

TEST_F(Promises, AnOptionThatCanDoNothingSaysSo) {
  for (const std::string option :
       {"--streak-angle 30", "--dirt-strength 2", "--kernel-mix 0.5", "--fit-mask"})
    EXPECT_TRUE(holds(glowtool("b.exr -o o.exr " + option).err,
                      option.substr(0, option.find(' ')) + " has no effect"));
  EXPECT_EQ(glowtool("b.exr -o o.exr -q --streaks 4 --streak-angle 30").err, "");
}

TEST_F(Promises, ProtectNeedsAMatteAndIsSparedByConserve) {
  save("depth.exr", Image(40, 30, "Z", [](int x, int, int) { return 3 + x; }));
  EXPECT_TRUE(refuses("glowtool b.exr --protect depth.exr -o o.exr", "--protect"));
  save("left.exr", Image(40, 30, "Y", [](int x, int, int) { return x < 20 ? 1 : 0; }));
  const Image got = glow("b.exr --blend conserve --protect left.exr");
  const Window left{0, 0, 20, 30};
  EXPECT_EQ(largest_difference(got.cropped(left), load("b.exr").cropped(left)), 0);
  const Window right{20, 0, 20, 30};
  EXPECT_LE(largest_difference(got.cropped(right), glow("b.exr --blend conserve").cropped(right)), 1e-6);
}

TEST_F(Promises, OptionsWithADirectionFollowTheOrientation) {
  const Image upright = noise(24, 40).as("uint16");
  save("upright.tif", upright);
  save("turned.tif", Image(40, 24, "R,G,B", [&](int x, int y, int c) { return upright.at(23 - y, x, c); })
                         .as("uint16")
                         .with("Orientation", std::vector{6.F}));
  for (const std::string options : {"--resolution 4x20 --taps 1,2,1 --strength 0.02", "--aspect 4",
                                    "--streaks 2", "--size 20%", "--taps 1,0,0", "--aperture 5"}) {
    glowtool("turned.tif -o o.tif " + options);
    EXPECT_LE(
        largest_difference(glow("o.tif --strength 0", "o.png"), glow("upright.tif " + options, "o.png")),
        1e-3)
        << options;
  }
}

TEST_F(Promises, OnlyANearMissIsSuggested) {
  EXPECT_TRUE(holds(shell("glowtool b.exr -o o.exr --look noen").err, "did you mean 'neon'"));
  for (const std::string options : {"--banana 1", "--look banana", "--edge xyz", "--wedge banana=1,2"})
    EXPECT_FALSE(holds(shell("glowtool b.exr -o o.exr " + options).err, "did you mean"));
}

TEST_F(Promises, ADryRunFailsWhereTheRunWouldAtOnce) {
  save("small.exr", flat(4, 4, 1));
  save("wide.exr", flat(17000, 1, 1));
  for (const std::string arguments : {"gone.exr -o o.exr", "b.exr small.exr -o o.exr", "b.exr -o gone/o.exr",
                                      "b.exr --glow-layer gone -o o.exr", "b.exr --kernel gone.exr -o o.exr",
                                      "wide.exr -o o.webp", "b.exr -o o.png --view gone"}) {
    const Result real = shell("glowtool " + arguments);
    const Result dry = shell("glowtool --dry-run " + arguments);
    EXPECT_NE(real.status, 0) << arguments;
    EXPECT_EQ(dry.status, real.status) << arguments;
    EXPECT_EQ(dry.err, real.err);
  }
}

TEST_F(Promises, SkipExistingRedoesWhatOtherSettingsMade) {
  for (const std::string format : {"exr", "png", "tif", "jpg", "webp", "hdr", "dpx", "tga"}) {
    const auto written = [&](const std::string& options) {
      return Json::parse(
          glowtool(fmt::format("b.exr --frames 1-2 -o o.#.{} --skip-existing --json {}", format, options))
              .out)["written"];
    };
    EXPECT_EQ(written(""), 2) << format;
    EXPECT_EQ(written("--threads 1"), 0) << format;
    EXPECT_EQ(written("--strength 1"), 2) << format;
    EXPECT_EQ(written("--strength 1 --show glow"), 2) << format;
    write_text("o.2." + format, "");
    EXPECT_EQ(written("--strength 1 --show glow"), 1) << format;
  }
  save("o.1.png", flat(2, 2, 0).as("uint8"));
  EXPECT_TRUE(holds(glowtool("b.exr --frames 1 -o o.#.png --skip-existing").err, "warning"));
  EXPECT_EQ(load("o.1.png").data.width, 2) << "a file that does not say what made it is left";
}

TEST_F(Promises, AReportGivesAFailureThatComesBeforeAnyFrame) {
  for (const std::string arguments : {"gone.%d.exr -o o.%d.exr", "b.exr -o o.exr --look gone",
                                      "b.exr -o o.exr --banana", "info gone.exr", "diff gone b.exr"}) {
    glowtool("b.exr -o o.exr --json j.json");
    ASSERT_EQ(status_in("j.json"), "ok");
    EXPECT_NE(shell("glowtool " + arguments + " --json j.json").status, 0);
    EXPECT_EQ(status_in("j.json"), "failed") << arguments;
    EXPECT_TRUE(Json::parse(shell("glowtool " + arguments + " --json -").out).contains("error")) << arguments;
  }
}

TEST_F(Promises, ANameThatIsNotUtf8IsRecordedAndReplayed) {
  save("layers.exr", noise(20, 20, "R,G,B,\xe9m.R,\xe9m.G,\xe9m.B"));
  const Image first = glow("layers.exr --glow-layer $'\\xe9m'", "first.exr");
  EXPECT_EQ(largest_difference(glow("layers.exr --look first.exr"), first), 0);
  EXPECT_EQ(largest_difference(glow("layers.exr --glow-layer ém"), first), 0);
  shell("cp b.exr $'\\xff.exr'");
  const Image lens = glow("b.exr --kernel $'\\xff.exr'", "lens.exr");
  EXPECT_EQ(largest_difference(glow("b.exr --look lens.exr"), lens), 0);
}

TEST_F(Promises, ABatchSeesAKernelChangeThatKeepsItsTimeAndSize) {
  save("k.exr", noise(9, 9, "Y", 1).with("compression", "none"));
  save("next.exr", noise(9, 9, "Y", 2).with("compression", "none"));
  shell(R"(touch -r k.exr next.exr; coproc glowtool batch -
           for output in 1.exr 2.exr; do
             echo "b.exr --kernel k.exr -o $output" >&"${COPROC[1]}"; read -r -t 60 <&"${COPROC[0]}"; cp -p next.exr k.exr
           done)");
  EXPECT_GT(largest_difference(load("2.exr"), load("1.exr")), 0);
  EXPECT_EQ(largest_difference(load("2.exr"), glow("b.exr --kernel k.exr")), 0);
}

}  // namespace
}  // namespace test::promises_test
