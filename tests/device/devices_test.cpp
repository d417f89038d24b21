#include "support/cli.h"
#include "support/json.h"

namespace test::devices_test {
namespace {

const std::string mocked = "LD_LIBRARY_PATH=$(dirname \"$(command -v glowtool)\")/../mock ";
const std::string no_gpu = "mkdir -p none; export CUDA_VISIBLE_DEVICES= OCL_ICD_VENDORS=none; ";

using Devices = Cli;

TEST_F(Devices, WithNoDriverANamedOneFailsAndAutoTakesTheCpu) {
  shell("mkdir none");
  EXPECT_TRUE(holds(shell(no_gpu + "glowtool devices").out, "opencl    unusable: "));
  for (const std::string name : {"cuda", "opencl"})
    EXPECT_TRUE(refuses(no_gpu + "glowtool $DATA/mask.exr -o o.exr --device " + name, name + ": "));
  EXPECT_TRUE(
      holds(shell(no_gpu + "glowtool $DATA/mask.exr -o o.exr --device auto").err, "the device is the CPU"));
  EXPECT_TRUE(refuses("glowtool $DATA/mask.exr -o o.exr --device cpu:1", "only cuda and opencl", 2));
}

TEST_F(Devices, AWrongIndexOrExhaustedMemory) {
  EXPECT_TRUE(holds(shell(mocked + "glowtool devices").out, "cuda:0    Mock"));
  EXPECT_TRUE(refuses(mocked + "glowtool $DATA/mask.exr -o o.exr --device cuda:1",
                      "cuda:1: there is no such device; the last is cuda:0"));
  EXPECT_TRUE(
      refuses(mocked + "glowtool $DATA/mask.exr -o o.exr --device cuda", "cuda:0: its memory is exhausted"));
  EXPECT_TRUE(holds(shell(mocked + "glowtool $DATA/mask.exr -o o.exr --device auto").err,
                    "exhausted, so the CPU did the work"));
  glowtool("$DATA/mask.exr -o cpu.exr");
  EXPECT_TRUE(read_text("o.exr") == read_text("cpu.exr"));
}

class OnEachGpu : public Cli, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    Cli::SetUp();
    require_device(GetParam());
  }
};

TEST_P(OnEachGpu, DiffPassesItAgainstTheCpu) {
  save("crop.exr", noise(480, 270, "Y").cropped({33, 21, 200, 100}));
  for (const std::string job :
       {"$DATA/beauty.exr $DATA/mask.exr", "$DATA/beauty.exr --clamp 5 --blend screen --look prism",
        "$DATA/shot.exr crop.exr", "crop.exr --threshold 0 --tint 1,0.5,0 --saturation 0.5",
        // Filters that are too long to merge, and too wide for a tile.
        "$DATA/beauty.exr --size 40% --octaves 1 --edge clamp",
        "$DATA/beauty.exr --look ogre --tap-spacing 30 --resolution 100%",
        "$DATA/beauty.exr --look lowres --resolution 20x10",
        "$DATA/shot.exr --crypto 'neon*' --blend conserve --look star --add-layer g --protect crop.exr",
        "$DATA/shot.exr --look neon --crypto 'neon*' --look star --full-frame --threshold 20",
        "$DATA/shot.exr --look prism --saturation 0.5 --look haze --glow-max 0.2 --dirt crop.exr",
        "$DATA/shot.exr --look diffraction"}) {
    glowtool(job + " -o cpu.exr");
    glowtool(job + " -o gpu.exr --device " + GetParam());
    glowtool("diff cpu.exr gpu.exr");
  }
}

TEST_P(OnEachGpu, ASequenceGivesTheBytesOfSingleFrames) {
  const std::string job = "$DATA/shot.exr --strength 1:0,6:2 --device " + GetParam();
  glowtool(job + " --frames 1-6 --threads 3 -o o.#.exr");
  glowtool(job + " --frame 5 -o alone.exr");
  EXPECT_TRUE(read_text("o.5.exr") == read_text("alone.exr"));
}

TEST_P(OnEachGpu, AutoTakesOnlyARealGpu) {
  std::string first = "cpu";
  for (const Json& device : Json::parse(glowtool("devices --json").out)) {
    if (first == "cpu" && device["gpu"] && device["usable"]) first = device["id"];
  }
  EXPECT_EQ(Json::parse(glowtool("$DATA/mask.exr -o o.exr --device auto --json").out)["frames"][0]["device"],
            first);
}

INSTANTIATE_TEST_SUITE_P(, OnEachGpu, testing::Values("cuda", "opencl"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace test::devices_test
