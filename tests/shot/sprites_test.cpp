// What padding, cells and silhouettes do to files.
#include <fmt/format.h>

#include <cmath>

#include "support/cli.h"

namespace test::sprites_test {
namespace {

using Sprites = Cli;

/// White, on a clear 40 × 30 canvas.
Image disc(double radius) {
  return Image(40, 30, "R,G,B,A",
               [&](int x, int y, int c) { return c < 3 || std::hypot(x - 20, y - 15) < radius ? 1 : 0; })
      .as("uint8");
}

/// The highest alpha, in codes, on the ring that is `inset` pixels inside the border.
double alpha_on_ring(const Image& image, int inset) {
  const Image alpha = image.only("A");
  return 255 * alpha
                   .mapped([&](int x, int y, int) {
                     return std::min({x, y, image.data.width - 1 - x, image.data.height - 1 - y}) == inset
                                ? alpha.at(x, y, 0)
                                : 0;
                   })
                   .peak();
}

TEST_F(Sprites, AutomaticPaddingEndsWhereTheHaloDoes) {
  save("b.png", disc(14));
  for (const std::string options : {"", "--look outline", "--strength 30", "--look star", "--exposure 4",
                                    "--space stored", "--size 120px --strength 20"}) {
    const Image got = glow("b.png --pad auto " + options, "o.png");
    const int padding = (got.data.width - 40) / 2;
    EXPECT_EQ(got.data.height, 30 + 2 * padding);
    EXPECT_LE(alpha_on_ring(got, 0), 1.001) << options;
    EXPECT_GE(alpha_on_ring(got, 2 + padding / 8), 0.999) << options;
    EXPECT_EQ(largest_difference(got, glow(fmt::format("b.png {} --pad {}", options, padding), "p.png")), 0);
  }
  save("b.png", disc(2));
  EXPECT_EQ(glow("b.png --pad auto --size 1px", "o.png").data.width, 40);
}

TEST_F(Sprites, AHaloThatIsCutGetsANote) {
  save("b.png", disc(14));
  EXPECT_TRUE(holds(glowtool("b.png -o o.png").err, "--pad auto"));
  EXPECT_EQ(load("o.png").data.width, 40);
  EXPECT_TRUE(holds(glowtool("b.png -o o.png --pad 1").err, "--pad auto"));
  save("photo.png", disc(14).only("R,G,B"));
  for (const std::string job :
       {"b.png --pad auto", "b.png --pad 20", "b.png --edge wrap", "b.png --strength 0", "photo.png"})
    EXPECT_FALSE(holds(glowtool(job + " -o o.png").err, "--pad")) << job;
}

TEST_F(Sprites, ASequenceHasThePaddingOfItsWidestHalo) {
  for (int frame = 1; frame <= 12; ++frame) save(fmt::format("b.{}.png", frame), disc(frame == 12 ? 12 : 3));
  const int widest = glow("b.12.png --pad auto", "o.png").data.width;
  ASSERT_GT(widest, glow("b.1.png --pad auto", "o.png").data.width);
  for (const std::string some : {"", "--frames 1-2", "--shard 1/4"}) {
    glowtool("b.#.png -o o.#.png --pad auto " + some);
    EXPECT_EQ(load("o.1.png").data.width, widest) << some;
  }
  EXPECT_TRUE(holds(shell("glowtool farm slurm b.#.png -o o.#.png --pad auto").out,
                    fmt::format("pad={}", (widest - 40) / 2)));

  const std::string again = "b.#.png -o o.#.png --pad auto --skip-existing";
  EXPECT_TRUE(holds(glowtool(again).err, "0 written, 12 skipped"));
  save("b.13.png", disc(30));
  EXPECT_TRUE(holds(glowtool(again).err, "13 written"));
}

TEST_F(Sprites, PaddingKeepsEveryPixelInEveryFormat) {
  const Image picture = noise(20, 14, "R,G,B,A").mapped([](int x, int y, int c) {
    return c == 3 ? 1 : (x + 2 * y + 9 * c) / 255.0;
  });
  for (const std::string extension : {".png", ".tif", ".tga", ".webp", ".dpx"}) {
    save("b" + extension,
         picture.as("uint8").with("compression", extension == ".webp" ? "lossless" : "none"));
    const Image before = load("b" + extension);
    const Image got = glow("b" + extension + " --strength 0 --pad 3", "o" + extension);
    EXPECT_EQ(got.data, (Window{0, 0, 26, 20})) << extension;
    EXPECT_EQ(largest_difference(got, before.cropped({-3, -3, 26, 20}).moved_to(0, 0)), 0) << extension;
  }
  save("b.jpg", picture.only("R,G,B").as("uint8").with("Exif:PixelXDimension", "20"));
  const Image photo = glow("b.jpg --pad 3", "o.jpg");
  EXPECT_EQ(photo.data.width, 26);
  EXPECT_EQ(photo.text.at("Exif:PixelXDimension"), "26");
}

TEST_F(Sprites, OtherChannelsAndPartsStayWithTheirPixels) {
  const Image beauty = noise(24, 20, "R,G,B,A,Z").with("oiio:subimagename", "rgba");
  const Image other = noise(24, 20, "N.X,N.Y,N.Z", 2).with("oiio:subimagename", "normals");
  save("b.exr", {beauty, other});
  const Image got = glow("b.exr --pad 4 --add-layer bloom --glow-out g.exr");
  EXPECT_EQ(largest_difference(got.only("Z"), beauty.only("Z").cropped({-4, -4, 32, 28})), 0);
  EXPECT_EQ(largest_difference(load("out.exr", 1), other), 0);
  EXPECT_EQ(load("g.exr").display, got.display);
  EXPECT_EQ(largest_difference(glow("b.exr --look out.exr", "again.exr").only("R,G,B"), got.only("R,G,B")),
            0);

  save("one.exr", beauty);
  EXPECT_EQ(glow("one.exr --pad 4 --cells 2x2").only("Z").at(20, 18, 0), beauty.at(12, 10, 4));
  // The other parts are copied as they are stored, so they could not follow their cells.
  EXPECT_TRUE(refuses("glowtool b.exr --pad 4 --cells 2x2 -o o.exr", "other parts"));
}

TEST_F(Sprites, AnOpaqueSpriteIsOutlinedWhetherOrNotItWasSavedWithAlpha) {
  save("with.png", solid(12, 12, {0.2, 0.4, 0.6, 1}).as("uint8"));
  save("without.png", load("with.png").only("R,G,B"));
  const Image outlined = glow("with.png --look outline --pad 5", "a.png");
  EXPECT_GT(outlined.at(4, 10, 3), 0.3);
  EXPECT_EQ(largest_difference(glow("without.png --look outline --pad 5", "b.png"), outlined), 0);
  for (const std::string file : {"with.png", "without.png"})
    EXPECT_TRUE(holds(glowtool(file + " --look outline -o o.png").err, "hides all the glow"));
  EXPECT_EQ(glow("without.png --pad 5", "o.png").channels.size(), 3);
}

TEST_F(Sprites, NoBackgroundShowsBetweenASpriteAndItsOutline) {
  save("b.png", Image(40, 40, "R,G,B,A", [](int x, int, int c) {
                  return c < 3 ? 0.3 * c : std::clamp(10.5 - x / 2.0, 0.0, 1.0);
                }).as("uint8"));
  const Image got = glow("b.png --look outline --tint 1,0,0 --size 8px", "o.png");
  EXPECT_GE(got.at(20, 20, 3), got.at(21, 20, 3));
  EXPECT_GT(got.at(21, 20, 3), 0.85);
}

TEST_F(Sprites, AFittedMaskIsStretchedOverTheWholeSheet) {
  save("b.exr", flat(40, 20, 1));
  save("m.exr", Image(4, 2, "Y", [](int x, int, int) { return x < 2 ? 0 : 1; }));
  const Image source = glow("b.exr m.exr --fit-mask --cells 2x1 --pad 2 --show source");
  EXPECT_EQ(source.at(5, 10, 0), 0);
  EXPECT_NEAR(source.at(40, 10, 0), 1, 1e-6);
  EXPECT_EQ(source.at(44, 10, 0), 0);
}

TEST_F(Sprites, ContactSheetsShowThePadding) {
  save("b.png", disc(14));
  const int plain = glow("b.png --wedge strength=1,2", "s.png").data.height;
  EXPECT_EQ(glow("b.png --wedge pad=0,10", "s.png").data.height, plain + 20);
  EXPECT_GT(glow("b.png --wedge strength=1,20 --pad auto --cells 2x2", "s.png").data.height, plain);
  EXPECT_GT(glow("b.png --show buffers --pad 4 --cells 2x3", "s.png").sum(), 0);
}

TEST_F(Sprites, WhatCannotWorkIsRefused) {
  save("b.png", disc(14));
  Image overscan = noise(12, 12);
  overscan.display = {2, 2, 8, 8};
  save("over.exr", overscan);
  EXPECT_TRUE(refuses("glowtool b.png -o o.png --cells 3x1", "40x30, which does not divide"));
  EXPECT_TRUE(refuses("glowtool over.exr -o o.exr --cells 2x2", "outside its display window"));
  EXPECT_TRUE(refuses("glowtool b.png -o o.png --pad 32767", "with its padding"));
  EXPECT_TRUE(refuses("glowtool b.png -o o.png --silhouette --full-frame", "leave one out", 2));
  EXPECT_TRUE(refuses("glowtool b.png -o o.png --silhouette --crypto a", "leave one out", 2));
  EXPECT_TRUE(holds(glowtool("b.png b.png -o o.png --silhouette").err, "the mask is not used"));
  EXPECT_TRUE(holds(glowtool("b.png -o o.png --look outline --full-frame").err, "the beauty above"));
}

}  // namespace
}  // namespace test::sprites_test
