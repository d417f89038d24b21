#include <unistd.h>

#include <algorithm>

#include "support/cli.h"
#include "support/containers.h"

namespace test::metadata_test {
namespace {

using Metadata = Cli;
using namespace std::string_literals;

TEST_F(Metadata, APngKeepsItsChunks) {
  std::vector<Chunk> chunks = png_chunks(sample("metadata.png"));
  chunks.insert(chunks.begin() + 1,
                {{"pHYs", big_endian({11811, 11811}) + '\1'}, {"prVt", "before the pixels"}});
  chunks.insert(chunks.end() - 1,
                {{"zTXt", "Late\0\0"s + deflated("after the pixels")}, {"laTe", "private"}});
  write_png("b.png", chunks);
  glowtool("b.png -o o.png");
  const std::vector<Chunk> got = png_chunks("o.png");
  for (const Chunk& chunk : chunks)
    EXPECT_TRUE(chunk.name == "IDAT" || std::ranges::count(got, chunk) == 1) << chunk.name;
}

TEST_F(Metadata, AJpegKeepsItsSegments) {
  save("b.jpg", noise(40, 30).as("uint8").with("Make", "A camera"));
  add_jpeg_segments("b.jpg", {{"E9", "private"}, {"FE", "a comment"}});
  glowtool("b.jpg -o o.jpg");
  const std::vector<Chunk> got = jpeg_segments("o.jpg");
  for (const Chunk& segment : jpeg_segments("b.jpg"))
    EXPECT_TRUE(segment.name < "E1" || std::ranges::count(got, segment) == 1) << segment.name;
}

TEST_F(Metadata, AJpegKeepsItsGainMapWhereItsIndexSays) {
  save("map.jpg", noise(20, 15, "Y").as("uint8"));
  add_jpeg_segments("map.jpg", {{"E2", "urn:iso:std:iso:ts:21496:-1\0\0\0\0\0"s}});
  const std::string map = read_text("map.jpg");
  save("b.jpg", noise(40, 30).as("uint8"));
  // An index of CIPA DC-007: a TIFF directory of version, count and entries, and then the two entries.
  const auto index = [&](uint32_t picture_size) {
    return "MPF\0MM\0*"s + big_endian({8}) + big_endian({3}, 2) + big_endian({0xb000'0007, 4}) + "0100" +
           big_endian({0xb001'0004, 1, 2, 0xb002'0007, 32, 50, 0}) +
           big_endian(
               {0x03'0000, picture_size, 0, 0, 0, static_cast<uint32_t>(map.size()), picture_size - 10, 0});
  };
  add_jpeg_segments("b.jpg", {{"E2", index(read_text("b.jpg").size() + 4 + index(0).size())}});
  write_text("b.jpg", read_text("b.jpg") + map);

  glowtool("b.jpg --strength 2 -o o.jpg");
  const std::string got = read_text("o.jpg");
  const size_t directory = got.find("MPF\0"s) + 4;
  EXPECT_EQ(number_at(got, directory + 54), got.size() - map.size());
  EXPECT_EQ(got.substr(directory + number_at(got, directory + 74), number_at(got, directory + 70)), map);
  EXPECT_TRUE(holds(glowtool("b.jpg -o o.png").err, "gain map"));
  glowtool("b.jpg --show glow -o glow.jpg");
  EXPECT_FALSE(holds(read_text("glow.jpg"), "MPF")) << "it belongs to the picture, not to its glow";
}

TEST_F(Metadata, CrossesBetweenFormatsThatHoldIt) {
  const std::string packet =
      R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">)"
      R"(<rdf:Description xmlns:own="urn:own" own:take="光 7"/></rdf:RDF></x:xmpmeta>)";
  save("first.png", noise(8, 8).as("uint8"));
  label_png("first.png", {{"pHYs", big_endian({11811, 11811}) + '\1'},
                          {"iTXt", "Description\0\0\0\0\0Nuit étoilée, 光"s},
                          {"tEXt", "Copyright\0\xa9 us"s},
                          {"iTXt", "XML:com.adobe.xmp\0\0\0\0\0"s + packet}});
  for (const std::string name : {"o.jpg", "o.tif", "o.webp", "o.exr"}) {
    glowtool("first.png -o " + name);
    EXPECT_TRUE(name == "o.exr" || holds(read_text(name), packet)) << name;
    Image back = glow(name, "back.png");
    EXPECT_EQ(bytes_of(png_chunks("back.png"), "pHYs"), big_endian({11811, 11811}) + '\1') << name;
    EXPECT_EQ(back.text["ImageDescription"], "Nuit étoilée, 光") << name;
    EXPECT_TRUE(holds(read_text("back.png"), "Copyright\0\xa9 us"s) || back.text["Copyright"] == "© us")
        << name;
  }
  EXPECT_NEAR(std::stod(load("o.tif").text.at("XResolution")), 300, 0.01);
  EXPECT_NEAR(std::stod(load("o.jpg").text.at("XResolution")), 300, 0.01);
}

TEST_F(Metadata, ATimecodeCrossesBetweenDpxAndExr) {
  save("b.dpx", noise(8, 8).as("uint16"));
  constexpr size_t timecode_at = 1920;
  std::string file = read_text("b.dpx");
  write_text("b.dpx", file.replace(timecode_at, 4, "\x12\x21\x21\x12"));
  EXPECT_EQ(glow("b.dpx", "o.exr").text.at("smpte:TimeCode"), "12:21:21:12");
  glowtool("o.exr -o back.dpx");
  EXPECT_EQ(read_text("back.dpx").substr(timecode_at, 4), "\x12\x21\x21\x12");
}

TEST_F(Metadata, AnExrAttributeOfAnyTypeKeepsItsBytes) {
  for (const auto& [name, attribute] :
       {std::pair{"id_manifest.exr", "idManifest"}, {"custom_attribute.exr", "rig:pose"}}) {
    const std::string file = read_text(sample(name));
    const size_t start = file.find(attribute + "\0"s);
    const size_t size_at = file.find('\0', file.find('\0', start) + 1) + 1;
    const size_t size = number_at(file, size_at, 1) + 256 * number_at(file, size_at + 1, 1);
    glowtool(name + " -o o.exr"s);
    EXPECT_NE(read_text("o.exr").find(file.substr(start, size_at + 4 + size - start)), std::string::npos)
        << name;
  }
}

TEST_F(Metadata, ATiffKeepsItsOtherPages) {
  save("b.tif", {noise(20, 10).as("uint8"), noise(7, 9, "Y", 2).as("uint16")});
  glowtool("b.tif -o o.tif");
  EXPECT_EQ(largest_difference(load("o.tif", 1), load("b.tif", 1)), 0);
  EXPECT_TRUE(holds(glowtool("b.tif -o o.png").err, "only one of the 2 pages"));
}

TEST_F(Metadata, AReplacedOutputKeepsItsGroup) {
  if (geteuid() != 0) GTEST_SKIP() << "needs a second group";
  save("b.exr", noise(8, 8));
  EXPECT_EQ(shell("touch o.exr; chgrp 4321 o.exr; glowtool b.exr -o o.exr && stat -c %g o.exr").out,
            "4321\n");
}

}  // namespace
}  // namespace test::metadata_test
