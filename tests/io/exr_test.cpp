#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfMultiPartInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfPartType.h>
#include <ImfTiledOutputPart.h>
#include <fmt/format.h>

#include <bit>
#include <random>

#include "support/cli.h"
#include "support/reference.h"

namespace test::exr_test {
namespace {

using Exr = Cli;

TEST_F(Exr, EveryLosslessCompressionTypeAndLayoutGivesTheSamePixels) {
  for (const std::string type : {"half", "float"}) {
    Image beauty = noise(75, 300, "R,G,B,A", 1, 4).as(type);
    save("b.exr", beauty);
    const Image expected = glow("b.exr b.exr");
    for (const std::string compression : {"none", "rle", "zips", "zip", "piz", "htj2k32", "htj2k256"}) {
      for (const int tile : {0, 32}) {
        beauty.tile = tile;
        save("plain.exr", beauty);
        // Made here, because OpenImageIO does not write every compression.
        glowtool("plain.exr -o b.exr --full-frame --strength 0 --compression " + compression);
        const Image got = glow("b.exr b.exr");
        EXPECT_EQ(largest_difference(got, expected), 0) << type << " " << compression << " " << tile;
        EXPECT_EQ(got.types[0], type);
        EXPECT_EQ(got.tile, tile);
        EXPECT_TRUE(holds(glowtool("info out.exr").out, ", " + compression + "\n"));
      }
    }
  }
}

TEST_F(Exr, ColourChannelsOfDifferentTypes) {
  Image beauty = noise(40, 30, "R,G,B", 1, 4);
  const auto result_as = [&](const std::string& type) {
    save("b.exr", beauty.as(type));
    return glow("b.exr");
  };
  const Image halves = result_as("half");
  const Image floats = result_as("float");
  beauty.types = {"half", "float", "half"};
  save("b.exr", beauty);
  const Image got = glow("b.exr");
  EXPECT_EQ(got.types, beauty.types);
  EXPECT_EQ(largest_difference(got.only("R,B"), halves.only("R,B")), 0);
  EXPECT_EQ(largest_difference(got.only("G"), floats.only("G")), 0);
}

TEST_F(Exr, ALossyInputLosesNothingMore) {
  for (const std::string compression : {"pxr24", "b44", "b44a", "dwaa", "dwab"}) {
    save("b.exr", noise(70, 270, "R,G,B,A").as("half").with("compression", compression));
    const Image got = glow("b.exr --strength 0");
    EXPECT_EQ(got.text.at("compression"), "zip");
    EXPECT_EQ(largest_difference(got, load("b.exr")), 0) << compression;
    EXPECT_TRUE(glow("b.exr --compression " + compression).text.at("compression").starts_with(compression));
  }
}

TEST_F(Exr, DwaGivesTheSameBytesWhenManyThreadsStartOnItAtOnce) {
  save("b.exr", noise(40, 512).as("half").with("compression", "dwaa"));
  const std::string job = "b.exr --strength 0 --compression dwaa ";
  glowtool(job + "-o one.exr --threads 1");
  for (int run = 0; run < 20; ++run) {
    glowtool(job + "-o more.exr --threads 16");
    ASSERT_TRUE(read_text("one.exr") == read_text("more.exr")) << "run " << run;
  }
}

TEST_F(Exr, ZipBytesDoNotDependOnAddresses) {
  // Many small chunks that repeat their first bytes, on which a single stray entry in a hash table shows.
  const Image seeds = noise(7, 4000, "Y");
  save("b.exr", Image(60, 4000, "Y", [&](int x, int y, int) { return seeds.at(x % 7, y, 0); }).as("half"));
  const std::string job = "b.exr --strength 0 --compression zips ";
  glowtool(job + "-o one.exr --threads 1");
  for (const int threads : {1, 4, 16}) {
    glowtool(fmt::format("{} -o more.exr --threads {}", job, threads));
    EXPECT_TRUE(read_text("one.exr") == read_text("more.exr")) << threads << " threads";
  }
}

TEST_F(Exr, ChunksThatBarelyShrinkSurviveZip) {
  std::mt19937 random(2);
  for (const int width : {20, 300, 2100}) {
    // Each row has a longer run of zeros than the last.
    save("b.exr", Image(width, 200, "Y", [&](int x, int y, int) {
           return std::bit_cast<float>(static_cast<uint32_t>(x < y ? 0 : random() & 0xff7f'ffffU));
         }));
    EXPECT_EQ(largest_difference(glow("b.exr --strength 0 --compression zips"), load("b.exr")), 0) << width;
  }
}

TEST_F(Exr, RandomBitsAndTinyChunksSurviveZip) {
  std::mt19937 random(1);
  for (const auto& [width, height] : {std::pair{1, 1}, {2, 1}, {3, 17}, {5, 3}, {700, 33}}) {
    for (const uint32_t variety : {0U, 0x10U, 0xbf7f'ffffU}) {
      save("b.exr", Image(width, height, "R,G,B,Z", [&](int, int, int) {
             return std::bit_cast<float>(static_cast<uint32_t>(random() & variety));
           }));
      for (const std::string compression : {"zip", "zips", "zip:9", "rle"}) {
        EXPECT_EQ(largest_difference(glow("b.exr --strength 0 --compression " + compression), load("b.exr")),
                  0)
            << width << " " << variety;
      }
    }
  }
}

TEST_F(Exr, NoiseBesideFlatChannelsSurvivesZipAndGreyNoiseStillShrinks) {
  for (const int width : {300, 40000}) {
    const Image grain = noise(width, 20, "R,G,B,A").as("half");
    save("b.exr", grain.mapped([&](int x, int y, int c) { return c == 3 ? 1 : 1 + grain.at(x, y, c); }));
    EXPECT_EQ(largest_difference(glow("b.exr --strength 0"), load("b.exr")), 0) << width;
  }
  const Image grain = noise(1000, 32).as("half");
  save("grey.exr", grain.mapped([&](int x, int y, int) { return 1 + grain.at(x, y, 0); }));
  glowtool("grey.exr --strength 0 -o out.exr");
  EXPECT_LE(read_text("out.exr").size(), 1.15 * read_text("grey.exr").size());
}

TEST_F(Exr, OurZipIsNotMuchLargerThanOpenExrs) {
  glowtool("$DATA/beauty.exr $DATA/mask.exr -o ours.exr");
  glowtool("$DATA/beauty.exr $DATA/mask.exr -o stock.exr --compression zip:4");
  EXPECT_LE(read_text("ours.exr").size(), 1.15 * read_text("stock.exr").size());
  EXPECT_NE(read_text("ours.exr").size(), read_text("stock.exr").size());
}

TEST_F(Exr, AttributesAndOtherChannelsComeThrough) {
  const std::string others = "A,Z,a layer with a name of well over thirty-one bytes.X,id";
  Image beauty = noise(33, 40, "R,G,B," + others, 1, 1024)
                     .with("shot", "ünï")
                     .with("chromaticities", std::vector{0.7F, 0.3F, 0.2F, 0.8F, 0.1F, 0.05F, 0.32F, 0.33F});
  beauty.types = {"half", "float", "half", "half", "float", "half", "uint"};
  save("b.exr", beauty.with("openexr:lineOrder", "decreasingY").with("PixelAspectRatio", std::vector{2.F}));
  const Image before = load("b.exr");
  const Image after = glow("b.exr");
  EXPECT_EQ(after.channels, before.channels);
  EXPECT_EQ(after.types, before.types);
  EXPECT_EQ(largest_difference(after.only(others), before.only(others)), 0);
  for (const std::string name : {"shot", "chromaticities", "PixelAspectRatio"})
    EXPECT_EQ(after.text.at(name), before.text.at(name));
  EXPECT_TRUE(holds(after.text.at("glowtool:look"), "size = \"12%\""));
  EXPECT_EQ(glow("b.exr --type half").types,
            (std::vector<std::string>{"half", "half", "half", "half", before.types[4], before.types[5],
                                      before.types[6]}));
}

TEST_F(Exr, OtherPartsAreCopiedAsTheyAreStored) {
  Image tiled = noise(50, 50, "R,G,B", 2).as("half").with("name", "diffuse").with("compression", "dwaa");
  tiled.tile = 16;
  save("tiled.exr", tiled);
  save("b.exr", noise(50, 50, "R,G,B,A").cropped({5, 5, 20, 20}));
  save_deep("deep.exr");
  ASSERT_EQ(
      shell("exrmultipart -combine -override 1 -i tiled.exr::diffuse b.exr::rgba deep.exr::deep -o all.exr")
          .status,
      0);
  glowtool("all.exr -o out.exr --threshold 0");
  EXPECT_EQ(load("out.exr", 1).data, (Window{0, 0, 50, 50}));
  ASSERT_EQ(shell("exrmultipart -separate -i all.exr -o before && exrmultipart -separate -i out.exr -o after")
                .status,
            0);
  for (const int part : {1, 3})
    EXPECT_EQ(shell(fmt::format("cmp before.{0}.exr after.{0}.exr", part)).status, 0) << part;
  EXPECT_TRUE(refuses("glowtool deep.exr -o o.exr", "deep image; flatten it first"));
}

TEST_F(Exr, MipLevelsAreKeptInOtherPartsAndDroppedFromTheBeauty) {
  std::vector<Imf::Header> headers(2, Imf::Header(40, 24));
  for (size_t part = 0; Imf::Header& header : headers) {
    header.setName(part++ == 0 ? "rgba" : "texture");
    header.setType(Imf::TILEDIMAGE);
    header.setTileDescription({16, 16, Imf::RIPMAP_LEVELS});
    for (const char* channel : {"R", "G", "B"}) header.channels().insert(channel, Imf::Channel(Imf::HALF));
  }
  {
    Imf::MultiPartOutputFile file("mips.exr", headers.data(), 2);
    for (const int index : {0, 1}) {
      Imf::TiledOutputPart part(file, index);
      part.setFrameBuffer({});
      for (int level = 0; level < part.numXLevels() * part.numYLevels(); ++level) {
        const auto [y, x] = std::div(level, part.numXLevels());
        part.writeTiles(0, part.numXTiles(x) - 1, 0, part.numYTiles(y) - 1, x, y);
      }
    }
  }
  EXPECT_TRUE(holds(glowtool("mips.exr -o out.exr").err, "mip levels are dropped"));
  Imf::MultiPartInputFile written("out.exr");
  EXPECT_EQ(written.header(0).tileDescription().mode, Imf::ONE_LEVEL);
  EXPECT_EQ(written.header(1).tileDescription().mode, Imf::RIPMAP_LEVELS);
  EXPECT_TRUE(written.partComplete(1));
}

TEST_F(Exr, LossyCompressionMayNotDestroyACryptomatte) {
  EXPECT_TRUE(
      refuses("glowtool $DATA/shot.exr -o o.exr --compression dwaa", "would destroy the Cryptomatte"));
  const std::string ranks = "ViewLayer.CryptoObject00.r,ViewLayer.CryptoObject00.g";
  const Image before = load(data("shot.exr")).only(ranks);
  const Image after = glow("$DATA/shot.exr --type half").only(ranks);
  EXPECT_EQ(largest_difference(after, before), 0);
}

TEST_F(Exr, AShiftedWindowGlowsAlike) {
  Image light = noise(64, 64);
  const Image at_origin = glow_of(light, "--size 20");
  light.data = light.display = {-16, -17, 64, 64};
  const Image shifted = glow_of(light, "--size 20");
  EXPECT_EQ(shifted.data, light.data);
  EXPECT_EQ(largest_difference(shifted, at_origin), 0);
}

TEST_F(Exr, ACroppedRenderGetsItsWholeHalo) {
  const Image whole = noise(100, 140, "R,G,B,Z", 1, 4);
  const Image crop = whole.cropped({50, 75, 30, 30});
  save("crop.exr", crop);
  save("padded.exr", crop.cropped(whole.data));
  save("m.exr", noise(100, 140, "Y", 2));
  const Image got = glow("crop.exr m.exr");
  EXPECT_EQ(got.data, whole.data);
  EXPECT_GT(got.at(45, 80, 0), 0);
  EXPECT_EQ(largest_difference(got, glow("padded.exr m.exr")), 0);
  EXPECT_EQ(glow("crop.exr --strength 0", "out.png").at(10, 10, 0), 0);
}

TEST_F(Exr, LightInOverscanCounts) {
  Image light = dot(60, 60, 8, 30, 100);
  light.display = {10, 10, 40, 40};
  EXPECT_LE(relative_error(glow_of(light), exact_glow(light, {0.12 * 40})), 0.01);
  const Image png = glow("light.exr light.exr", "out.png");
  EXPECT_EQ(png.data, (Window{0, 0, 40, 40}));
  EXPECT_GT(png.at(0, 20, 0), 0.1);
}

TEST_F(Exr, DisjointWindowsKeepTheirPlaces) {
  save("b.exr", flat(20, 20, 0.5).moved_to(100, -50));
  const Image got = glow("b.exr");
  EXPECT_EQ(got.data, (Window{0, -50, 120, 70}));
  EXPECT_EQ(got.display, (Window{0, 0, 20, 20}));
  EXPECT_EQ(got.sum(), got.cropped({100, -50, 20, 20}).sum());
  EXPECT_EQ(glow("b.exr", "out.png").peak(), 0);
}

TEST_F(Exr, PixelAspectKeepsAHaloRoundOnTheScreen) {
  const Image light = dot(80, 80, 40, 40);
  EXPECT_LE(relative_error(glow_of(light.with("PixelAspectRatio", std::vector{2.F})),
                           exact_glow(light, {.size = 9.6, .aspect = 0.5})),
            0.01);
}

TEST_F(Exr, SaturationUsesTheFilesPrimaries) {
  const Image green(4, 4, "R,G,B", [](int, int, int c) { return c == 1; });
  const Image aces = green.with(
      "chromaticities", std::vector{0.713F, 0.293F, 0.165F, 0.83F, 0.128F, 0.044F, 0.32168F, 0.33767F});
  EXPECT_NEAR(glow_of(aces, "--saturation 0 --strength 1").peak(), 0.6741, 1e-3);
}

TEST_F(Exr, GreyStaysGreyUnlessTheGlowHasColour) {
  save("y.exr", noise(20, 20, "Y", 1, 4));
  const Image grey = glow("y.exr");
  EXPECT_EQ(grey.channels, std::vector<std::string>{"Y"});
  const Image tinted = glow("y.exr --tint 1,0,0");
  EXPECT_EQ(largest_difference(tinted.only("R"), grey), 0);
  EXPECT_EQ(largest_difference(tinted.only("B"), load("y.exr")), 0);
}

TEST_F(Exr, TheGlowAloneAsAFileAndAsALayer) {
  save("b.exr", noise(30, 30, "R,G,B", 1, 4));
  const Image alone = glow("b.exr --show glow");
  const Image layered = glow("b.exr --glow-out g.exr --add-layer bloom");
  EXPECT_EQ(largest_difference(load("g.exr"), alone), 0);
  EXPECT_EQ(largest_difference(layered.only("bloom.R,bloom.G,bloom.B"), alone), 0);
  EXPECT_TRUE(refuses("glowtool out.exr -o again.exr --add-layer bloom", "already has one"));
}

}  // namespace
}  // namespace test::exr_test
