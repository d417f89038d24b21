#include <fmt/format.h>

#include <filesystem>

#include "support/cli.h"
#include "support/json.h"

namespace test::folder_test {
namespace {

class Folders : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    shell("mkdir -p in/deep/er in/.git; echo x > in/notes.txt; echo x > in/._a.png; echo x > in/.git/x.png");
    for (unsigned seed = 1; const std::string name : {"in/a.png", "in/deep/b.v2.JPG", "in/deep/er/c #1.png"})
      save(name, noise(20 + static_cast<int>(seed), 16, "R,G,B", seed).as("uint8")), ++seed;
  }

  static std::string tree(const std::string& folder) {
    return shell(fmt::format("cd '{}' && find . -type f | LC_ALL=C sort | cut -c3- | paste -sd,", folder))
        .out;
  }
};

TEST_F(Folders, TheTreeIsMirroredAndEachFileIsAsItWouldBeAlone) {
  EXPECT_TRUE(holds(glowtool("in -o out/ --look neon").err,
                    "passed over, as they are not images that glowtool reads: in/notes.txt"));
  EXPECT_EQ(tree("out"), "a.png,deep/b.v2.JPG,deep/er/c #1.png\n");
  glowtool("in/deep/b.v2.JPG --look neon -o alone.jpg");
  EXPECT_TRUE(read_text("alone.jpg") == read_text("out/deep/b.v2.JPG"));

  glowtool("in/ -o 'web/{name}-glow.webp' --glow-out 'halo/{name}/glow.exr'");
  EXPECT_EQ(tree("web"), "a-glow.webp,deep/b.v2-glow.webp,deep/er/c #1-glow.webp\n");
  EXPECT_EQ(tree("halo"), "a/glow.exr,deep/b.v2/glow.exr,deep/er/c #1/glow.exr\n");
}

TEST_F(Folders, FilesAndPatterns) {
  glowtool("in/*.* in/deep/*.JPG in/deep/er/* -o shell/");
  EXPECT_EQ(tree("shell"), "a.png,b.v2.JPG,c #1.png\n");
  glowtool("'in/*/*' 'in/*.png' -o quoted/");
  EXPECT_EQ(tree("quoted"), "a.png,deep/b.v2.JPG,deep/er/c #1.png\n");
  shell("cp in/a.png ./'[x,y].png'; cp in/a.png ./-a.png; cp in/a.png '{name}.png'");
  glowtool("-o 'odd/{name}.tga' -- in/a.png '{name}.png' '[x,y].png' -a.png");
  EXPECT_EQ(tree("odd"), "-a.tga,[x,y].tga,a.tga,{name}.tga\n");

  shell("cp in/a.png f.0001.png; cp in/a.png f.0002.png");
  glowtool("f.####.png -o frames/ --frames 2 --strength 1:0,2:1");
  EXPECT_EQ(tree("frames"), "f.0002.png\n");
}

TEST_F(Folders, MasksArePairedByNameAndAreNoBeauties) {
  shell("mkdir two");
  for (unsigned seed = 1; const std::string name : {"two/a", "two/b"}) {
    save(name + ".png", noise(20, 16).as("uint8"));
    save(name + "_e.png", noise(20, 16, "R,G,B", ++seed).as("uint8"));
  }
  glowtool("two --mask 'two/{name}_e.png' -o out/");
  EXPECT_EQ(tree("out"), "a.png,b.png\n");
  EXPECT_EQ(largest_difference(load("out/b.png"), glow("two/b.png two/b_e.png", "o.png")), 0);
  EXPECT_EQ(largest_difference(load("out/b.png"), glow("two/b.png --mask two/b_e.png", "o.png")), 0);
  glowtool("two/a.png two/b.png --mask two/a_e.png -o same/");
  EXPECT_EQ(largest_difference(load("same/b.png"), load("out/a.png")), 0);
  glowtool("two/b.png --mask same/ -o by-folder/");
  EXPECT_EQ(largest_difference(load("by-folder/b.png"), glow("two/b.png same/b.png", "o.png")), 0);
}

TEST_F(Folders, AnOutputFolderInsideTheInputIsNotRead) {
  shell("ln -s .. in/deep/loop");
  for (const std::string job :
       {"in -o in/deep/out/", "./in/ -o in/deep/../deep/out/", "in -o 'in/deep/out/{name}.png'"}) {
    EXPECT_TRUE(holds(glowtool(job).err, "3 written")) << job;
  }
  shell("rm in/deep/loop");
  EXPECT_TRUE(holds(glowtool("'in/deep/*/*.png' -o in/deep/out/").err, "1 written"));
}

TEST_F(Folders, ClashesAreRefusedBeforeAnythingIsWritten) {
  shell("cp in/deep/b.v2.JPG in/a.jpg; ln -s in link");
  EXPECT_TRUE(refuses("glowtool in -o 'out/{name}.webp'", "from in/a.jpg and from in/a.png", 2));
  EXPECT_TRUE(refuses("glowtool in -o 'out/{name}.webp' --shard 4/4", "twice", 2));
  EXPECT_TRUE(refuses("glowtool in -o out/ -o one.png", "twice", 2));
  EXPECT_TRUE(refuses("glowtool in -o in/", "same file as the input", 2));
  EXPECT_TRUE(refuses("glowtool in -o link/", "same file as the input", 2));
  EXPECT_TRUE(refuses("glowtool in/deep -o 'out/{name}'", "extension", 2));
  EXPECT_TRUE(refuses("glowtool in -o out/ --compression piz", "--compression", 2));
  EXPECT_TRUE(refuses("glowtool in -o out/ --frames 1", "--frames", 2));
  EXPECT_TRUE(refuses("glowtool in -o out/ --strength 1:0,2:1", "--frame", 2));
  EXPECT_TRUE(refuses("glowtool in -o out.png", "end OUT in /"));
  EXPECT_TRUE(refuses("glowtool in/a.png in/a.jpg in/a.png -o out.png", "end OUT in /", 2));
  EXPECT_TRUE(refuses("glowtool 'in/*.exr' -o out/", "no file matches"));
  EXPECT_TRUE(refuses("glowtool gone -o out/", "no such file or folder"));
  EXPECT_TRUE(refuses("glowtool in/notes.txt -o out/", "no images"));
  EXPECT_FALSE(std::filesystem::exists("out"));
}

TEST_F(Folders, FailuresShardsAndDryRunsAreAsForASequence) {
  EXPECT_TRUE(holds(glowtool("in -o out/ --dry-run").out, "in/a.png -> out/a.png\n"));
  EXPECT_FALSE(std::filesystem::exists("out"));

  write_text("in/broken.png", "not a picture");
  save("in/deep/old.gif", flat(8, 8, 1).as("uint8"));
  const Result result = shell("glowtool in -o out/ --json");
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(holds(result.err, "in/broken.png"));
  EXPECT_EQ(Json::parse(result.out)["written"], 4);

  shell("rm {in,out}/deep/old.gif; cp in/a.png in/broken.png");
  EXPECT_TRUE(holds(glowtool("in -o out/ --skip-existing").err, "1 written, 3 skipped"));
  EXPECT_TRUE(holds(glowtool("in -o out/ --skip-existing --pad 1").err, "4 written"));
  for (const std::string shard : {"1/3", "2/3", "3/3"}) glowtool("in -o shards/ --pad 1 --shard " + shard);
  EXPECT_EQ(shell("diff -r out shards").status, 0);
}

TEST_F(Folders, AnOptionAppliesToTheFilesThatCanTakeIt) {
  save("in/render.exr", noise(8, 8));
  glowtool("in -o out/ --compression jpeg:20 --view neutral --type uint16");
  EXPECT_EQ(load("out/a.png").types[0], "uint16");
  EXPECT_EQ(load("out/render.exr").types[0], "float");
  glowtool("in -o 'sheets/{name}.jpg' --wedge strength=1,2");
  EXPECT_GT(load("sheets/a.jpg").data.width, 40);
}

}  // namespace
}  // namespace test::folder_test
