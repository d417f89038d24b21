#include <gtest/gtest.h>

#include "image/colour_space.h"

namespace glow::image_colour_test {
namespace {

// The figures are those of ITU-R BT.709, BT.2020 and BT.2087.
TEST(ColourSpaces, LuminanceAndConversionAreTheStandards) {
  const Primaries rec2020{0.708F, 0.292F, 0.170F, 0.797F, 0.131F, 0.046F, 0.3127F, 0.329F};
  const auto expect_near = [](const Rgb& got, const Rgb& published) {
    for (size_t c = 0; c < 3; ++c) EXPECT_NEAR(got[c], published[c], 1e-4);
  };
  expect_near(luminance_weights(rec709_primaries), {0.2126, 0.7152, 0.0722});
  expect_near(luminance_weights(rec2020), {0.2627, 0.6780, 0.0593});
  expect_near(conversion_matrix(rec709_primaries, rec2020)[0], {0.6274, 0.3293, 0.0433});
}

TEST(ColourSpaces, WhiteStaysWhiteBetweenWhitePoints) {
  for (const Rgb& row : conversion_matrix(prophoto_primaries, aces_primaries))
    EXPECT_NEAR(row[0] + row[1] + row[2], 1, 1e-6);
}

TEST(ColourSpaces, LabelsComeBackAsTheyWent) {
  const ColourSpace pq = *space_of({.primaries = 9, .transfer = 16}, 16);
  EXPECT_TRUE(pq.curve.is_hdr());
  EXPECT_EQ(cicp_of(pq)->primaries, 9);
  EXPECT_EQ(cicp_of(pq)->transfer, 16);
  EXPECT_EQ(interop_id(*known_colour_space("ACEScg")), "lin_ap1_scene");
  EXPECT_TRUE(alike(*known_colour_space("srgb"), srgb_space()));
  EXPECT_FALSE(alike(*known_colour_space("gamma2.2"), srgb_space()));
}

}  // namespace
}  // namespace glow::image_colour_test
