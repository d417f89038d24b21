#include <glow/glow.h>

#include <cstdio>
#include <vector>

int main() {
  std::vector<float> rgb(640 * 360 * 3);
  rgb[(180 * 640 + 320) * 3] = 100;  // one bright red pixel

  const glow::Glow neon({.look = "neon", .settings = {{"strength", "2"}}});
  const glow::ImageView image{.pixels = rgb.data(), .width = 640, .height = 360, .channels = 3};
  std::vector<unsigned char> bytes(640 * 360 * 4);
  neon.apply_into({.pixels = bytes.data(), .type = glow::PixelType::uint8, .width = 640, .height = 360}, image);
  neon.apply(image);
  neon.apply_to_files("beauty.exr", "mask.exr", "out.png");
  std::printf("ten pixels away it is %.2f\n", rgb[(180 * 640 + 330) * 3]);
}
