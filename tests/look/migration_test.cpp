// testdata/format1 holds look files, and what the release with look format 1 made of each.

#include <fmt/format.h>

#include "support/cli.h"

namespace test::migration_test {
namespace {

using Migration = Cli;

TEST_F(Migration, FormatOneLooksAndRecordsGiveThePictureThatTheyGave) {
  shell("cp -r $DATA/format1/. .");
  int count = 0;
  for (const std::string& file : files_in()) {
    if (!file.ends_with(".toml")) continue;
    const std::string golden = file.substr(0, file.size() - 4) + "exr";
    const std::string job = fmt::format("inputs/beauty.exr {} --frame 3 -o out.exr --look ",
                                        file.starts_with("alone") ? "" : "inputs/mask.exr");
    glowtool("looks " + file + " > migrated.look");
    EXPECT_TRUE(read_text("migrated.look").starts_with("version = 2\n"));
    for (const std::string& look : {file, golden, std::string("migrated.look")}) {
      glowtool(job + look);
      EXPECT_EQ(shell("glowtool diff out.exr " + golden).status, 0) << look;
    }
    EXPECT_GT(largest_difference(load(golden), load("inputs/beauty.exr")), 0.01) << golden;
    ++count;
  }
  EXPECT_EQ(count, 21);
}

TEST_F(Migration, OnlyFormatOneKeepsTheOldEdge) {
  shell("cp -r $DATA/format1/. .; sed 's/^version = 1/version = 2/' alone.toml > new.toml");
  glowtool("inputs/beauty.exr -o out.exr --look new.toml");
  EXPECT_EQ(shell("glowtool diff out.exr alone.exr").status, 1);
  write_text("on-old.toml", "base = 'alone.toml'");
  glowtool("inputs/beauty.exr -o out.exr --look on-old.toml");
  EXPECT_EQ(shell("glowtool diff out.exr alone.exr").status, 0);
}

TEST_F(Migration, SkipExistingKnowsAFormatOneOutput) {
  shell("cp -r $DATA/format1/. .");
  const std::string job = "inputs/beauty.exr inputs/mask.exr -o neon.exr --skip-existing --look neon";
  glowtool(job);
  EXPECT_TRUE(read_text("neon.exr") == read_text(data("format1/neon.exr")));
  glowtool(job + " --strength 3");
  EXPECT_FALSE(read_text("neon.exr") == read_text(data("format1/neon.exr")));
}

}  // namespace
}  // namespace test::migration_test
