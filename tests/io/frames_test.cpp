#include "io/frames.h"

#include <random>
#include <set>

#include "base/error.h"
#include "support/cli.h"

namespace glow::frames_test {
namespace {

TEST(FramePattern, EverySpelling) {
  for (const char* pattern : {"a.####.exr", "a.%04d.exr", "a.$F4.exr"}) {
    EXPECT_EQ(FramePattern(pattern).path(7), "a.0007.exr");
    EXPECT_EQ(FramePattern(pattern).path(-2), "a.-002.exr");
    EXPECT_EQ(FramePattern(pattern).path(10000), "a.10000.exr");
  }
  EXPECT_EQ(FramePattern("#1/50%d/$F_%d_#.exr").path(12), "#1/50%d/12_12_12.exr");
  EXPECT_FALSE(FramePattern("a#/100%.my%20dog.exr").has_number());
}

using FramesOnDisk = test::Cli;

TEST_F(FramesOnDisk, AreThoseThatThePatternWouldName) {
  shell("touch a.{-002,0000,9999,10000,001,00005,x}.exr .DS_Store a.0001.exr.bak b.0948845.exr c.00071.exr");
  EXPECT_EQ(FramePattern("a.####.exr").frames_on_disk(), (std::vector{-2, 0, 9999, 10000}));
  EXPECT_EQ(FramePattern("./b.#######.exr").frames_on_disk(), std::vector{948845});
  EXPECT_EQ(FramePattern("c.####1.exr").frames_on_disk(), std::vector{7});
}

TEST(FrameRanges, AreRead) {
  EXPECT_EQ(parse_frames("1001-1006x2, 1200,1003"), (std::vector{1001, 1003, 1005, 1200}));
  EXPECT_EQ(parse_frames("-3--2,-1-1"), (std::vector{-3, -2, -1, 0, 1}));
  for (const char* wrong : {"", "1,", "5-1", "1-", "1-5x0", "1x2", "a", "1.5", "1-1000001", "99999999999"})
    EXPECT_THROW(parse_frames(wrong), Error) << wrong;
}

TEST(FrameRanges, RandomSetsSurviveBeingPrinted) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::set<int> set;
    for (auto count = 1 + random() % 30; count > 0; --count) set.insert(static_cast<int>(random() % 40) - 20);
    const std::vector frames(set.begin(), set.end());
    EXPECT_EQ(parse_frames(frames_text(frames)), frames);
  }
}

}  // namespace
}  // namespace glow::frames_test
