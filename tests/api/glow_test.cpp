#include "glow/glow.h"

#include <Imath/half.h>

#include "support/cli.h"

namespace test {
namespace {

using Library = Cli;

TEST_F(Library, GlowsMemoryOfAnyLayoutAsTheProgramDoesAFile) {
  constexpr int width = 37;
  constexpr int height = 90;
  const Image beauty = noise(width, height, "R,G,B,A", 1, 4);
  const Image matte =
      noise(width, height, "Y", 2).mapped([](int x, int y, int) { return (x + y) % 9 < 3 ? 0.75 : 0; });
  save("m.exr", matte);
  std::vector<float> mask(matte.samples.begin(), matte.samples.end());
  const glow::Glow glower({.look = "soft", .settings = {{"strength", "2"}, {"mask-as", "coverage"}}});

  const auto check = [&]<class Sample>(glow::PixelType type, const std::string& name, ptrdiff_t pixel,
                                       ptrdiff_t row, ptrdiff_t channel) {
    std::vector<Sample> memory(20 * width * height, Sample(7));
    Sample* first = &memory[memory.size() / 2];
    const auto at = [&](int x, int y, int c) -> Sample& { return first[x * pixel + y * row + c * channel]; };
    beauty.mapped([&](int x, int y, int c) {
      return at(x, y, c) = static_cast<Sample>(static_cast<float>(beauty.at(x, y, c)));
    });
    const auto size = static_cast<ptrdiff_t>(sizeof(Sample));
    glower.apply({first, type, width, height, 4, pixel * size, row * size, channel * size},
                 {{mask.data(), glow::PixelType::float32, width, height, 1}});
    save("b.exr", beauty.as(name));
    EXPECT_EQ(largest_difference(beauty.mapped(at),
                                 glow("b.exr m.exr --look soft --strength 2 --mask-as coverage")),
              0)
        << name << " " << row;
  };
  check.operator()<float>(glow::PixelType::float32, "float", 4, 4 * width, 1);
  check.operator()<float>(glow::PixelType::float32, "float", 1, width, width * height);
  check.operator()<Imath::half>(glow::PixelType::half, "half", 5, -(5 * width + 3), -1);
}

TEST_F(Library, GlowsFilesAndThrowsMessagesFitForAUser) {
  const glow::Glow glower;
  EXPECT_TRUE(glower.apply_to_files(data("shot.exr"), "", "library.exr").empty());
  glowtool("$DATA/shot.exr -o program.exr");
  EXPECT_TRUE(read_text("library.exr") == read_text("program.exr"));
  EXPECT_THROW(glower.apply_to_files("gone.exr", "", "o.exr"), std::runtime_error);
  EXPECT_THROW(glower.apply({}), std::runtime_error);
  EXPECT_THROW(glow::Glow({.settings = {{"strenght", "1"}}}), std::runtime_error);
}

}  // namespace
}  // namespace test
