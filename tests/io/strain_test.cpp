// Ordinary jobs at the edge of a format's limits or a machine's.
#include <fmt/format.h>

#include "support/cli.h"

namespace test::strain_test {
namespace {

using Strain = Cli;

class MemoryLimits : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    if (!can_limit_memory) GTEST_SKIP() << "needs a memory limit";
    save_frame("hd.exr", 1080);
  }
  static void save_frame(const std::string& name, int height) {
    Image corner = noise(64, 64, "R,G,B", 1, 4).as("half");
    corner.display = {0, 0, 1920, height};
    save(name, corner);
  }
};

TEST_F(Strain, AWindowFarFromTheOriginGlowsAsAtIt) {
  const Image here = noise(1920, 16, "R,G,B", 1, 3).as("half");
  save("here.exr", here);
  for (const int place : {400'000, -500'000'000}) {
    Image far = here.moved_to(place, place);
    far.display = far.data;
    save("far.exr", far);
    for (const std::string look : {"default", "flare", "lowres"}) {
      const Image got = glow("far.exr --look " + look, "far-out.exr");
      EXPECT_EQ(got.data, far.data);
      EXPECT_EQ(largest_difference(got, glow("here.exr --look " + look)), 0) << place << " " << look;
    }
    EXPECT_EQ(shell("glowtool diff far.exr far-out.exr --flip 0 --report r.html").status, 1);
  }
}

TEST_F(Strain, APictureTooWideForItsFormat) {
  save("wide.png", flat(65510, 2, 1).as("uint8"));
  EXPECT_TRUE(refuses("glowtool wide.png -o o.webp", "16383"));
  EXPECT_TRUE(refuses("glowtool wide.png -o o.png -o o.jpg", "65500"));
  save("widest.png", flat(65536, 1, 1).as("uint8"));
  EXPECT_TRUE(refuses("glowtool widest.png -o o.tga", "65535"));
}

TEST_F(Strain, ACompressionFromANewerOpenExr) {
  EXPECT_TRUE(refuses("glowtool -o o.exr " + sample("zstd.exr"), "compression (13)"));
  EXPECT_FALSE(holds(shell("glowtool info zstd.exr").out, "zip"));
}

TEST_F(Strain, AnInputThatChangesWhileItIsReadFails) {
  glowtool("$DATA/beauty.exr -o b.exr -o b.png --compression none");
  for (const std::string name : {"b.exr", "b.png"}) {
    // The same bytes are written again and again, so only the file's times can tell.
    const Result result = shell(fmt::format(
        R"(python3 -c '
import os, sys
file = os.open(sys.argv[1], os.O_RDWR)
start = os.read(file, 4)
print(flush=True)
while not os.path.exists("done"): os.pwrite(file, start, 0)' {0} |
        {{ read -r; glowtool {0} --look diffraction -o o.exr; echo $?; touch done; }}; rm done)",
        name));
    EXPECT_EQ(result.out, "1\n");
    EXPECT_TRUE(holds(result.err, name + ": changed while it was being read"));
    EXPECT_EQ(files_in().size(), 2U);
  }
}

TEST_F(Strain, ALookFileWithAVeryDeepKey) {
  save("b.exr", flat(4, 4, 1));
  std::string key = "a";
  for (int i = 0; i < 150'000; ++i) key += ".a";
  for (const std::string& text : {key + " = 1", "[" + key + "]", "b = {" + key + " = 1}"}) {
    write_text("deep.toml", text);
    EXPECT_TRUE(refuses("glowtool b.exr --look deep.toml -o o.exr", "past the limit", 2));
  }
}

TEST_F(Strain, OneShardOfAMillionFramesLooksOnlyAtItsOwn) {
  save("b.exr", flat(4, 4, 2));
  EXPECT_EQ(shell("ulimit -t 5; glowtool b.exr --frames 1-1000000 --shard 1/1000000 -o o.#.exr").status, 0);
  EXPECT_EQ(files_in(), (std::vector<std::string>{"b.exr", "o.1.exr"}));
}

TEST_F(MemoryLimits, ManyThreadsShareThem) {
  for (const std::string command : {"ulimit -d 1500000; glowtool hd.exr --look diffraction --wedge "
                                    "strength=1,2 --frames 1-16 --threads 16",
                                    "ulimit -v 1000000; glowtool hd.exr --frames 1-32 --threads 32"}) {
    EXPECT_EQ(shell(command + " -q -o o.##.exr").err, "") << command;
  }
}

TEST_F(MemoryLimits, ATallFrameWithAWideKernel) {
  save_frame("tall.exr", 10800);
  EXPECT_EQ(shell("ulimit -d 600000; glowtool tall.exr --look diffraction --threads 2 -q -o o.exr").err, "");
}

TEST_F(MemoryLimits, AnyLimitGivesAResultOrARefusal) {
  glowtool("hd.exr -o a.exr -o a.png");
  glowtool("hd.exr -o b.exr --strength 1");
  for (const std::string command :
       {"a.png -o o.webp", "a.png -o o.jpg", "a.exr -o o.tif", "diff a.exr b.exr --flip 0.5"}) {
    for (const int megabytes : {60, 120, 250, 265, 280, 350, 500, 900}) {
      const Result result = shell(fmt::format("ulimit -v {} -t 30; glowtool {}", megabytes << 10, command));
      EXPECT_TRUE(result.status == 0 ||
                  (result.status <= 2 && (holds(result.err, "memory") || holds(result.err, "cannot load"))))
          << command << " in " << megabytes << " MB: " << result.status << " " << result.err;
      EXPECT_FALSE(holds(files_in()[0], ".glowtool"));
    }
  }
}

}  // namespace
}  // namespace test::strain_test
