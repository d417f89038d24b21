#include <fmt/format.h>

#include <cmath>

#include "support/cli.h"
#include "support/containers.h"

namespace test::colour_labels_test {
namespace {

using ColourLabels = Cli;

const std::string unchanged = " --full-frame --strength 0";

/// Rec. 709's red, by the matrices of ITU-R BT.2087 and SMPTE EG 432.
const std::vector<double> red_in_rec2020{0.6274, 0.0691, 0.0164};
const std::vector<double> red_in_p3{0.8225, 0.0332, 0.0171};

Image in(const Image& image, const Primaries& primaries) {
  return image.with("chromaticities", std::vector(primaries.begin(), primaries.end()));
}

Chunk cicp(uint32_t primaries, uint32_t curve) { return {"cICP", big_endian({primaries, curve, 0, 1}, 1)}; }

Image grey_codes() {
  return Image(256, 256, "R,G,B", [](int x, int y, int) { return (x + 256 * y) / 65535.0; }).as("uint16");
}

/// The curves of ITU-R BT.2100, with the reference white of BT.2408 at 1.
double from_pq(double code) {
  const double root = std::pow(code, 1 / 78.84375);
  return std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125) *
         10000 / 203;
}
double from_hlg(double code) {
  const auto scene = [](double e) {
    return e <= 0.5 ? e * e / 3 : (std::exp((e - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  };
  return scene(code) / scene(0.75);
}
double from_odd_table(double code) { return 0.3 * code + 0.7 * code * code * code; }

TEST_F(ColourLabels, EveryCurveOfAPngAgreesWithFloat64AndComesBackExactly) {
  const Chunk gamma{"gAMA", big_endian({55556})};
  const Chunk table = icc_chunk(icc_profile(rec709, from_odd_table));
  // The order is the one that the PNG specification gives: cICP, iCCP, sRGB, gAMA.
  for (const auto& [labels, curve] : std::vector<std::pair<std::vector<Chunk>, double (*)(double)>>{
           {{}, from_srgb},
           {{gamma}, [](double code) { return std::pow(code, 1.8); }},
           {{{"sRGB", {'\0'}}, gamma}, from_srgb},
           {{table, gamma}, from_odd_table},
           {{cicp(1, 8), table}, [](double code) { return code; }},
           {{cicp(9, 16)}, from_pq},
           {{cicp(9, 18)}, from_hlg}}) {
    const Image codes = grey_codes();
    save("b.png", codes);
    label_png("b.png", labels);
    const Image got = glow("b.png" + unchanged);
    const Image error = got.mapped([&](int x, int y, int c) {
      const double exact = curve(codes.at(x, y, c));
      return std::abs(got.at(x, y, c) - exact) / (exact + 0.05);
    });
    EXPECT_LE(error.peak(), 1e-3) << png_colour_labels("b.png");
    EXPECT_EQ(largest_difference(glow("b.png" + unchanged, "o.png"), load("b.png")), 0);
    for (const Chunk& label : labels) EXPECT_EQ(bytes_of(png_chunks("o.png"), label.name), label.bytes);
  }
}

TEST_F(ColourLabels, AProfilesCurveIsUsedAndItsPrimariesAreNamed) {
  for (const auto& [name, grey, red_x] : {std::tuple{"prophoto.png", 0.185, 0.7347},
                                          {"linear_profile.tif", 0.392, 0.64},
                                          {"display_p3.jpg", 0.127, 0.68},
                                          {"pq.png", 10 / 203.0, 0.708}}) {
    Image got = glow(sample(name) + unchanged);
    EXPECT_TRUE(has_pixel(got, 4, 4, {grey, grey, grey}, 2e-3)) << name;
    EXPECT_NEAR(got.text.contains("chromaticities") ? std::stod(got.text["chromaticities"]) : 0.64, red_x,
                1e-3)
        << name;
  }
}

TEST_F(ColourLabels, AWideGamutLooksTheSameThroughEveryFormat) {
  const auto code = [](double light) { return to_srgb(0.5 * light); };
  save("p3.png", solid(16, 16, {code(red_in_p3[0]), code(red_in_p3[1]), code(red_in_p3[2])}).as("uint16"));
  for (const Chunk& label : {cicp(12, 13), icc_chunk(icc_profile(display_p3, from_srgb))}) {
    label_png("p3.png", {label});
    for (const std::string extension : {"exr", "png", "tif", "jpg", "webp", "hdr", "dpx", "tga"}) {
      glowtool(fmt::format("p3.png{} -o o.{}", unchanged, extension));
      // TGA holds no label, so it is always sRGB.
      EXPECT_TRUE(has_pixel(glow("o." + extension + unchanged, "seen.tga"), 8, 8, {to_srgb(0.5), 0, 0}, 0.03))
          << label.name << " " << extension;
    }
  }
  EXPECT_EQ(glow("p3.png", "o.jpg").text.at("ICCProfile"), load("p3.png").text.at("ICCProfile"));
}

TEST_F(ColourLabels, ChromaticitiesOfAPngAndOfARadianceFile) {
  save("b.png", solid(4, 4, red_in_rec2020).as("uint16"));
  label_png("b.png", {{"gAMA", big_endian({100000})},
                      {"cHRM", big_endian({31270, 32900, 70800, 29200, 17000, 79700, 13100, 4600})}});
  EXPECT_TRUE(has_pixel(glow("b.png" + unchanged, "o.tga"), 0, 0, {255, 0, 0}, 1, 255));
  save("b.hdr", solid(4, 4, red_in_rec2020));
  std::string file = read_text("b.hdr");
  write_text("b.hdr", file.insert(file.find("FORMAT"),
                                  "PRIMARIES=0.708 0.292 0.170 0.797 0.131 0.046 0.3127 0.3290\n"));
  EXPECT_TRUE(has_pixel(glow("b.hdr" + unchanged, "o.tga"), 0, 0, {255, 0, 0}, 4, 255));
}

TEST_F(ColourLabels, BlenderNamesItsSpaceWithoutChromaticities) {
  save("b.exr", solid(4, 4, red_in_rec2020).with("colorInteropID", "lin_rec2020_scene"));
  EXPECT_TRUE(has_pixel(glow("b.exr" + unchanged, "o.png"), 0, 0, {255, 0, 0}, 1, 255));
  EXPECT_TRUE(has_pixel(glow(sample("blender_acescg.exr") + " --strength 0", "o.png"), 25, 36, {229, 62, 40},
                        1.5, 255));
}

TEST_F(ColourLabels, TheOptionWinsOverAnOpenColorIoConfiguration) {
  const std::string job = " --colorspace 'Linear Rec.709 (sRGB)' --view default --strength 0 -o o.png";
  for (const std::string config : {"", "OCIO=ocio://studio-config-v4.0.0_aces-v2.0_ocio-v2.5"}) {
    ASSERT_EQ(shell(fmt::format("{} glowtool {}{}", config, sample("rec709.exr"), job)).status, 0);
    EXPECT_TRUE(has_pixel(load("o.png"), 4, 4, {173, 83, 46}, 1.5, 255)) << config;
  }
}

TEST_F(ColourLabels, AViewIsLabelledAsItsDisplay) {
  glowtool(sample("pq.png") + " --view default -o o.png");
  EXPECT_EQ(png_colour_labels("o.png"), "sRGB");
  save("b.exr", solid(16, 16, {0.5, 0, 0}));
  const auto through = [](const std::string& display, const std::string& output) {
    EXPECT_EQ(
        shell(fmt::format("OCIO_ACTIVE_DISPLAYS='{}' glowtool b.exr --view un-tone-mapped --strength 0 -o {}",
                          display, output))
            .status,
        0);
    return glow(output + unchanged, "seen.tga");
  };
  for (const std::string output : {"o.png", "o.jpg", "o.tga"})
    EXPECT_TRUE(has_pixel(through("Display P3 - Display", output), 8, 8, {to_srgb(0.5), 0, 0}, 0.03))
        << output;
  EXPECT_TRUE(has_pixel(load("o.png"), 8, 8, {to_srgb(red_in_p3[0] / 2), to_srgb(red_in_p3[1] / 2)}, 0.006));
  through("Rec.2100-PQ - Display", "o.png");
  EXPECT_EQ(bytes_of(png_chunks("o.png"), "cICP"), cicp(9, 16).bytes);
}

TEST_F(ColourLabels, AnRgbOutputNeverCarriesAGreyOrInkProfile) {
  for (const std::string name : {"grey_profile.jpg", "cmyk_profile.jpg"}) {
    for (const std::string output : {"o.jpg", "o.png", "o.tif", "o.webp"}) {
      Image got = glow(sample(name) + " --tint 1,0.5,0.2", output);
      EXPECT_EQ(got.channels.size(), 3U);
      EXPECT_TRUE(!got.text.contains("ICCProfile") || got.text["ICCProfile:color_space"] == "RGB")
          << name << output;
    }
  }
  EXPECT_EQ(glow("grey_profile.jpg", "o.jpg").text.at("ICCProfile"),
            load("grey_profile.jpg").text.at("ICCProfile"));
}

TEST_F(ColourLabels, LabAndInksBecomeRgb) {
  // L* 60 is ((60 + 16) / 116)^3 of white.
  EXPECT_TRUE(has_pixel(glow(sample("lab.tif") + unchanged), 0, 0, {0.281, 0.281, 0.281}, 2e-3));
  // Each ink is 216 there, with no black.
  EXPECT_TRUE(
      has_pixel(glow(sample("cmyk_alpha.tif") + unchanged, "o.png"), 0, 0, {39, 39, 39, 200}, 0.5, 255));
}

TEST_F(ColourLabels, AMaskAKernelAndDirtAreBroughtIntoTheBeautysPrimaries) {
  save("b.exr", in(flat(16, 16, 0), rec2020));
  save("red.exr", in(solid(16, 16, {1, 0, 0}), rec709));
  save("red.png", solid(16, 16, {1, 0, 0}).as("uint8"));
  save("white.exr", in(flat(16, 16, 1), rec2020));
  for (const std::string red : {"red.exr", "red.png"}) {
    EXPECT_TRUE(has_pixel(glow("b.exr --strength 1 " + red), 8, 8, red_in_rec2020, 1e-3)) << red;
    const Image dirty = glow("b.exr white.exr --mask-as light --strength 1 --dirt-strength 1 --dirt " + red);
    EXPECT_TRUE(has_pixel(dirty, 8, 8, {1.6274, 1.0691, 1.0164}, 2e-3)) << red;
  }
  // Red on the left and cyan on the right, which together are white in any primaries.
  save("k.exr",
       in(Image(3, 1, "R,G,B", [](int x, int, int c) { return x == (c == 0 ? 0 : 2) ? 1 : 0; }), rec709));
  const Image halo = glow_of(in(dot(16, 16, 8, 8), rec2020), "--kernel k.exr --kernel-size 1px --strength 1");
  EXPECT_TRUE(has_pixel(halo, 7, 8, red_in_rec2020, 1e-3));
}

TEST_F(ColourLabels, HdrInEitherRangeCrossesBetweenPngAndDpx) {
  save("b.png", flat(4, 4, 0.6).as("uint16"));
  for (const auto& [transfer, dpx_code, curve] :
       {std::tuple{16U, '\21', &from_pq}, {18U, '\23', &from_hlg}}) {
    for (const uint32_t is_full : {0, 1}) {
      const Chunk label{"cICP", big_endian({9, transfer, 0, is_full}, 1)};
      label_png("b.png", {label});
      glowtool("b.png -o o.dpx" + unchanged);
      EXPECT_EQ(read_text("o.dpx").substr(801, 2), (std::string{dpx_code, '\16'}));
      EXPECT_NEAR(glow("o.dpx" + unchanged).peak(), curve(is_full ? 0.6 : (0.6 * 65535 / 256 - 16) / 219),
                  2e-3);
      glowtool("o.dpx -o again.dpx" + unchanged);
      glowtool("again.dpx -o o.png" + unchanged);
      EXPECT_EQ(bytes_of(png_chunks("o.png"), "cICP"), label.bytes);
    }
  }
}

TEST_F(ColourLabels, ExposureAndDensityAreKept) {
  glowtool(sample("exposure.hdr") + unchanged + " -o o.hdr -o o.exr");
  EXPECT_TRUE(holds(read_text("o.hdr"), "\nEXPOSURE=0.125\n"));
  EXPECT_EQ(largest_difference(load("o.hdr"), load("exposure.hdr")), 0);
  EXPECT_NEAR(load("o.exr").peak(), 8 * load("exposure.hdr").peak(), 0.02);
  EXPECT_EQ(glow(sample("printing_density.dpx"), "o.dpx").text.at("dpx:Transfer"), "Printing density");
}

TEST_F(ColourLabels, InfoAndDiffReadThemToo) {
  EXPECT_TRUE(holds(glowtool("info " + sample("prophoto.png")).out, "gamma1.8 in ProPhoto"));
  EXPECT_TRUE(holds(glowtool("info " + sample("pq.png")).out, "PQ in Rec. 2020"));
  EXPECT_EQ(shell("glowtool diff prophoto.png " + sample("srgb.png")).status, 1);
  for (const auto& [labels, status] :
       std::vector<std::pair<std::vector<Chunk>, int>>{{{}, 0},
                                                       {{cicp(1, 13)}, 0},
                                                       {{icc_chunk(icc_profile(rec709, from_srgb))}, 0},
                                                       {{cicp(12, 13)}, 1},
                                                       {{cicp(1, 16)}, 1},
                                                       {{{"gAMA", big_endian({100000})}}, 1}}) {
    shell("cp srgb.png other.png");
    label_png("other.png", labels);
    EXPECT_EQ(shell("glowtool diff srgb.png other.png").status, status) << png_colour_labels("other.png");
  }
}

}  // namespace
}  // namespace test::colour_labels_test
