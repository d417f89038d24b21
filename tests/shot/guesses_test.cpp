#include <fmt/format.h>

#include "support/cli.h"
#include "support/json.h"

namespace test::guesses_test {
namespace {

class Guesses : public Cli {
 protected:
  static constexpr int frames = 7;

  /// Whichever frame is the odd one, and however the frames are shared out, all are read as `reading` does.
  static void expect_one_reading(const Image& usual, const Image& odd, const std::string& inputs,
                                 const std::string& reading) {
    const std::string job = fmt::format("{} --show glow -o out/o.#.exr ", inputs);
    for (const int odd_frame : {1, 4, frames}) {
      for (int frame = 1; frame <= frames; ++frame)
        save(fmt::format("in.{}.exr", frame), frame == odd_frame ? odd : usual);
      const auto pixels = [&](const std::string& command) {
        EXPECT_EQ(shell("rm -rf out; mkdir out; " + command).status, 0) << command;
        return load(fmt::format("out/o.{}.exr", odd_frame));
      };
      const Image told = pixels("glowtool " + job + reading);
      for (const std::string& command :
           {"glowtool " + job, fmt::format("glowtool {}--frames {}", job, odd_frame),
            fmt::format("glowtool {}--shard {}/{}", job, odd_frame, frames),
            fmt::format("glowtool farm slurm {}--chunk 1 >job.sh && SLURM_ARRAY_TASK_ID={} bash job.sh", job,
                        odd_frame - 1)}) {
        EXPECT_EQ(largest_difference(pixels(command), told), 0) << command;
      }
      std::string still = inputs;
      still.replace(still.find('#'), 1, std::to_string(odd_frame));
      EXPECT_GT(largest_difference(glow(still + " --show glow"), told), 0) << "alone it is read otherwise";
    }
  }

  const Image coloured = noise(20, 20);
  const Image grey = flat(20, 20, 0.5);
};

TEST_F(Guesses, OneGreyFrameDoesNotMakeLightAMatte) {
  save("b.exr", flat(20, 20, 0.1));
  expect_one_reading(coloured, grey, "b.exr in.#.exr", "--mask-as light");
}

TEST_F(Guesses, OneClearPixelDoesNotMakeAlphaAGlowMap) {
  const Image opaque = solid(20, 20, {2, 2, 2, 1});
  Image holed = opaque;
  holed.at(3, 3, 3) = 0;
  expect_one_reading(opaque, holed, "in.#.exr", "--full-frame --edge mirror");
}

TEST_F(Guesses, BlackFramesHaveNoSay) {
  save("b.exr", flat(20, 20, 0.1));
  for (int frame = 1; frame <= 20; ++frame)
    save(fmt::format("m.{}.exr", frame), frame < 19 ? flat(20, 20, 0) : coloured);
  EXPECT_TRUE(holds(Json::parse(glowtool("b.exr m.#.exr -o o.#.exr --json").out)["assume"], "mask=light"));
}

TEST_F(Guesses, AFarmJobCarriesThemAndInfoPrintsThem) {
  save("b.exr", flat(20, 20, 0.1));
  save("m.1.exr", coloured);
  EXPECT_TRUE(holds(glowtool("farm slurm b.exr m.#.exr -o o.#.exr").out, "mask=light"));
  EXPECT_TRUE(holds(Json::parse(glowtool("info b.exr m.1.exr --json").out)["glow"]["assume"], "mask=light"));
  save("grey.exr", grey);
  EXPECT_EQ(
      largest_difference(glow("b.exr grey.exr --assume mask=light"), glow("b.exr grey.exr --mask-as light")),
      0);
  EXPECT_TRUE(refuses("glowtool b.exr -o o.exr --assume mask=lihgt", "did you mean 'light'", 2));
}

}  // namespace
}  // namespace test::guesses_test
