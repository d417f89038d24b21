#include <cmath>

#include "support/cli.h"
#include "support/containers.h"
#include "support/json.h"

namespace test::diff_test {
namespace {

class Diff : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    save("g.exr", golden);
  }
  static Result against(const Image& actual, const std::string& options = "") {
    save("a.exr", actual);
    return shell("glowtool diff g.exr a.exr " + options);
  }
  static testing::AssertionResult catches(const Image& actual, const std::string& line,
                                          const std::string& options = "") {
    const Result result = against(actual, options);
    return result.status == 1 ? holds(result.out, line)
                              : testing::AssertionFailure() << "status " << result.status << result.err;
  }
  Image changed(double value, int channel = 1) const {
    Image image = golden;
    image.at(7, 33, channel) = value;
    return image;
  }

  const Image golden = flat(20, 50, 0.5, "R,G,B,A");
};

TEST_F(Diff, PassesTheSamePixelsHoweverTheyAreStored) {
  Image tiled = golden.with("compression", "piz").with("DateTime", "2001:01:01 00:00:00");
  tiled.tile = 16;
  const Result result = against(tiled);
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, "");
}

TEST_F(Diff, ASampleMustExceedBothTolerances) {
  EXPECT_EQ(against(changed(0.504)).status, 0);
  EXPECT_TRUE(
      catches(changed(0.75), "a.exr: G: 1 pixel differs; the worst is at 7,33: golden 0.5, actual 0.75\n"));
  EXPECT_EQ(against(changed(0.504), "--rel 0.5%").status, 1);
  EXPECT_EQ(against(changed(0.5005), "--rel 0").status, 0);
  EXPECT_EQ(against(changed(0.75), "--abs 0.3").status, 0);
  EXPECT_EQ(against(changed(0.75), "--allow 1").status, 0);
  EXPECT_EQ(against(changed(0.75), "--allow 0.09%").status, 1);
  for (const int codes : {0, 1, 2})
    save(std::to_string(codes) + ".png", flat(4, 4, (20.0 + codes) / 255).as("uint8"));
  EXPECT_EQ(shell("glowtool diff 0.png 1.png").status, 0);
  EXPECT_EQ(shell("glowtool diff 0.png 2.png").status, 1);
}

TEST_F(Diff, NeverPassesWhatIsNotANumber) {
  for (const std::string options : {"", "--allow 100%", "--flip 1", "--abs 1e30"}) {
    EXPECT_TRUE(catches(changed(NAN), "golden 0.5, actual nan", options));
  }
  EXPECT_TRUE(catches(flat(20, 50, NAN, "R,G,B,A"), "R: 1000 pixels differ"));
  save("g.exr", changed(INFINITY));
  EXPECT_TRUE(catches(changed(-INFINITY), "golden inf, actual -inf"));
  save("g.exr", changed(NAN));
  EXPECT_EQ(against(changed(NAN).as("half")).status, 0);
}

TEST_F(Diff, CatchesOtherChannelsWindowsAndParts) {
  EXPECT_TRUE(catches(flat(20, 50, 0.5, "R,G,B,alpha"), "A: the channel is missing"));
  EXPECT_TRUE(catches(flat(20, 50, 0.5, "R,G,B,A,Z"), "Z: the channel is not in the golden file"));
  EXPECT_TRUE(catches(golden.moved_to(1, 0), "the data window differs: golden 20x50, actual 20x50+1+0"));
  save("g.exr", {golden.with("name", "one"), golden.with("name", "two")});
  EXPECT_TRUE(catches(golden.with("name", "one"), "the part 'two' is missing"));
  save("a.exr", {golden.with("name", "one"), changed(9).with("name", "two")});
  EXPECT_TRUE(holds(shell("glowtool diff g.exr a.exr").out, "part 'two': G: 1 pixel"));
}

TEST_F(Diff, IdentifiersMustBeEqual) {
  for (Image ids : {flat(20, 50, 1e-20, "Crypto00.r,Crypto00.g,Crypto00.b,Crypto00.a"),
                    flat(20, 50, 100000, "id").as("uint")}) {
    save("g.exr", ids);
    ids.at(3, 4, 0) *= 1.0001;
    EXPECT_TRUE(catches(ids, "1 pixel differs; the worst is at 3,4"));
  }
}

TEST_F(Diff, FiguresAgreeWithFloat64) {
  const Image actual = noise(20, 50, "R,G,B,A");
  const double rms = std::sqrt(
      actual.mapped([&](int x, int y, int c) { return std::pow(actual.at(x, y, c) - 0.5, 2); }).sum() / 4000);
  const Json file = Json::parse(against(actual, "--json").out)["files"][0];
  EXPECT_NEAR(file["rms"], rms, 1e-6);
  EXPECT_NEAR(file["psnr"], -20 * std::log10(rms), 1e-4);
  EXPECT_EQ(file["max_error"], largest_difference(actual, golden));
}

TEST_F(Diff, FlipJudgesWhatAPersonWouldSee) {
  EXPECT_EQ(against(changed(0.6), "--flip 0.01").status, 0);
  EXPECT_TRUE(catches(golden.mapped([](int, int, int c) { return c == 0 ? 0.1 : 0.5; }),
                      "the mean FLIP error is", "--flip 0.01"));
  EXPECT_TRUE(catches(changed(0.6, 3), "A: 1 pixel", "--flip 0.01"));
  save("g.png", flat(16, 16, 0.5).as("uint8"));
  save("a.png", flat(16, 16, 0.6).as("uint8"));
  EXPECT_EQ(shell("glowtool diff g.png a.png --flip 0.05").status, 1);
  EXPECT_EQ(shell("glowtool diff g.png a.png --flip 0.5").status, 0);
}

TEST_F(Diff, WhatCannotBeComparedIsStatusTwo) {
  shell("head -c 400 g.exr > cut.exr; mkdir one two; touch one/notes.txt");
  EXPECT_TRUE(refuses("glowtool diff -q g.exr cut.exr", "incomplete", 2));
  EXPECT_TRUE(refuses("glowtool diff g.exr gone.exr", "does not exist", 2));
  EXPECT_TRUE(refuses("glowtool diff one two", "nothing was compared", 2));
}

TEST_F(Diff, SequencesAndFoldersWithUpdate) {
  save("other.exr", changed(9));
  shell(
      "mkdir -p g a/new; for f in 1 2 3; do cp g.exr g/f.$f.exr; done; cp g.exr a/f.1.exr; touch a/log.txt "
      "a/._f.1.exr");
  shell("cp other.exr a/f.2.exr; cp g.exr a/new/n.exr; touch -d 2001-01-01 g/f.1.exr");
  const Result frames = shell("glowtool diff g/f.#.exr a/f.#.exr");
  EXPECT_EQ(frames.status, 1);
  EXPECT_TRUE(holds(frames.out, "f.3.exr: the file a/f.3.exr is missing"));

  const Result update = shell("glowtool diff g a --update");
  EXPECT_EQ(update.status, 1) << "a golden file with no actual one remains";
  EXPECT_TRUE(holds(update.out, "updated g/f.2.exr\n"));
  EXPECT_TRUE(holds(update.out, "updated g/new/n.exr\n"));
  EXPECT_EQ(shell("cmp g/f.2.exr other.exr && test -e g/f.3.exr && date -r g/f.1.exr +%Y").out, "2001\n");

  shell("head -c 400 g.exr > a/f.3.exr");
  EXPECT_TRUE(refuses("glowtool diff -q g a --update", "a/f.3.exr", 2));
}

TEST_F(Diff, JunitKeepsNamesAsText) {
  shell("mkdir g a");
  const std::string name = "<b>&\"\x01\xff\uffff.exr";
  save("g/" + name, golden);
  save("a/" + name, changed(9));
  EXPECT_EQ(shell("glowtool diff g a --junit j.xml").status, 1);
  EXPECT_EQ(
      shell(
          R"(python3 -c 'import xml.etree.ElementTree as x; c = x.parse("j.xml").find(".//testcase"); print(c.get("name")[:5], c[0].tag)')")
          .out,
      "<b>&\" failure\n");
}

TEST_F(Diff, LooksAtEveryPageAndPassesNoAnimationUnseen) {
  const Image page = noise(9, 9).as("uint8");
  save("g.tif", {page, page});
  save("a.tif", {page, noise(9, 9, "R,G,B", 2).as("uint8")});
  EXPECT_EQ(shell("glowtool diff g.tif g.tif").status, 0);
  EXPECT_EQ(shell("glowtool diff g.tif a.tif").status, 1);
  std::vector<Chunk> chunks = png_chunks(sample("animated.png"));
  chunks.erase(chunks.end() - 3, chunks.end() - 1);
  write_png("shorter.png", chunks);
  EXPECT_EQ(shell("glowtool diff animated.png animated.png").status, 0);
  EXPECT_EQ(shell("glowtool diff animated.png shorter.png").status, 2);
}

TEST_F(Diff, FlipDoesNotSeeColourUnderAlphaZero) {
  save("g.png", solid(16, 16, {1, 0, 0, 0}).as("uint8"));
  save("a.png", solid(16, 16, {0, 1, 0, 0}).as("uint8"));
  EXPECT_EQ(shell("glowtool diff g.png a.png --flip 0.01").status, 0);
  EXPECT_EQ(shell("glowtool diff g.png a.png").status, 1);
}

TEST_F(Diff, WalksEachFolderOnce) {
  shell("mkdir -p a/sub; cp g.exr a/sub; ln -s .. a/sub/up; ln -s .. a/sub/again");
  EXPECT_EQ(shell("ulimit -t 10; glowtool diff -q g a --update >/dev/null && find g -type f").out,
            "g/sub/g.exr\n");
}

TEST_F(Diff, StaysWithinTheLimitOnOpenFiles) {
  shell("mkdir t; for i in {1..100}; do cp g.exr t/$i.exr; done");
  EXPECT_TRUE(holds(shell("ulimit -n 32; glowtool diff t t --threads 32").err, "100 the same"));
}

}  // namespace
}  // namespace test::diff_test
