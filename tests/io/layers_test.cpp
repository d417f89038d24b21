#include "support/cli.h"
#include "support/json.h"

namespace test::layers_test {
namespace {

std::string rgb(const std::string& layer, const std::string& letters = "RGB") {
  const std::string prefix = layer.empty() ? "" : layer + ".";
  return prefix + letters[0] + "," + prefix + letters[1] + "," + prefix + letters[2];
}

class Layers : public Cli {
 protected:
  /// The beauty is 1, the emission 2, and whatever follows 3 and up.
  static Image layered(const std::string& channels) {
    return {8, 8, channels, [](int, int, int c) {
              const int layer = c / 3;
              return layer + 1;
            }};
  }
};

TEST_F(Layers, EveryRenderersNamesJustWork) {
  for (const auto& [beauty, emission] : std::vector<std::pair<std::string, std::string>>{
           {rgb("ViewLayer.Combined"), rgb("ViewLayer.Emit")},
           {rgb("View.001.Combined"), rgb("View.001.Emission")},
           {rgb(""), rgb("emission")},
           {rgb(""), rgb("selfIllum")},
           {rgb(""), rgb("VRaySelfIllumination")},
           {rgb("Ci", "rgb"), rgb("emissive", "rgb")},
           {rgb("C"), rgb("combinedemission")},
           {rgb("Beauty"), rgb("Emitters")},
           {"rgba.red,rgba.green,rgba.blue", "EMISSION.red,EMISSION.green,EMISSION.blue"}}) {
    save("s.exr", layered(beauty + "," + emission + "," + rgb("diffuse")));
    const Image got = glow("s.exr");
    EXPECT_NEAR(got.only(beauty).peak(), 2, 1e-4) << emission;
    EXPECT_EQ(got.only(emission).peak(), 2);
    EXPECT_EQ(got.only(rgb("diffuse")).peak(), 3);
  }
}

TEST_F(Layers, InAnyPartOfAMultipartFile) {
  for (const bool dotted : {true, false}) {
    const auto part = [&](const std::string& name, double value) {
      return flat(8, 8, value, rgb(dotted ? name : "")).with("name", name);
    };
    save("s.exr", {part("View.Diffuse Color", 3), part("View.Emission", 2), part("View.Combined", 1)});
    glowtool("s.exr -o out.exr");
    EXPECT_EQ(load("out.exr", 0).peak(), 3);
    EXPECT_NEAR(load("out.exr", 2).peak(), 2, 1e-4);
  }
}

TEST_F(Layers, AreNamedInAnyCaseAndAddUp) {
  save("s.exr", layered(rgb("A.Combined") + "," + rgb("A.Emit") + "," + rgb("A.Signs")));
  EXPECT_NEAR(glow("s.exr --glow-layer a.emit=2 --glow-layer SIGNS").only(rgb("A.Combined")).peak(),
              1 + 0.5 * (4 + 3), 1e-4);
  EXPECT_NEAR(glow("s.exr --beauty-layer signs").only(rgb("A.Signs")).peak(), 4, 1e-4);
  save("m.exr", flat(8, 8, 10, rgb("signs")));
  EXPECT_NEAR(glow("s.exr m.exr --glow-layer signs").only(rgb("A.Combined")).peak(), 6, 1e-4)
      << "the mask is searched first";
}

TEST_F(Layers, UnknownOrAmbiguousNamesListTheCandidates) {
  save("s.exr",
       layered(rgb("A.Combined") + "," + rgb("A.Emit") + "," + rgb("B.Combined") + "," + rgb("B.Emit")));
  EXPECT_TRUE(refuses("glowtool s.exr -o o.exr",
                      "could be any of A.Combined, B.Combined; choose one with --beauty-layer"));
  EXPECT_TRUE(refuses("glowtool s.exr -o o.exr --beauty-layer C",
                      "its layers are A.Combined, A.Emit, B.Combined, B.Emit"));
  EXPECT_TRUE(refuses("glowtool s.exr -o o.exr --beauty-layer B.Combined --glow-layer Emitt",
                      "s.exr has A.Combined"));
  EXPECT_TRUE(refuses("glowtool s.exr -o o.exr --beauty-layer B.Combined --glow-layer Emit",
                      "could be any of A.Emit, B.Emit"));
  EXPECT_NEAR(glow("s.exr --beauty-layer B.Combined").only(rgb("B.Combined")).peak(), 3 + 0.5 * 4, 1e-4);
}

TEST_F(Layers, InfoDescribesThem) {
  const std::string text = glowtool("info $DATA/shot.exr").out;
  for (const std::string fact : {"480x270", "layer ViewLayer.Emit: ", "neon_ring", "linear",
                                 "would glow: the source is the layer ViewLayer.Emit"}) {
    EXPECT_TRUE(holds(text, fact));
  }
  const Json json = Json::parse(glowtool("info --json $DATA/shot.exr").out);
  EXPECT_EQ(json["parts"][0]["display_window"]["width"], 480);
  EXPECT_EQ(json["glow"]["beauty"], "ViewLayer.Combined");
  EXPECT_EQ(json["cryptomattes"].size(), 2U);
  EXPECT_TRUE(refuses("glowtool info $DATA/shot.exr --json picture.exr", "is an image's name", 2));
}

}  // namespace
}  // namespace test::layers_test
