// Gives clipped lights back their brightness. docs/glow.md has the formula, and plan/recovery.cpp the wiring.

#include "kernel.h"

namespace glow::kernels {

/// How surely a pixel was clipped, from 0 to 1.
class Clipping : public Kernel<Clipping> {
 public:
  Input<Buffer<uint32_t, 2>[3]> colour{"colour"};
  /// Where it starts to rise. Noise and compression leave a clipped light a little below 1.
  Input<float> onset{"onset"};
  Output<Buffer<float, 2>> output{"output"};

  void generate() {
    const auto channel = [&](int k) { return min(light_of(colour[k](x, y)), 1.F); };
    const Expr nearness = max(max(channel(0), channel(1), channel(2)) - onset, 0.F) * (1 / (1 - onset));
    // A light that has clipped all three channels is far brighter than one that has clipped one.
    const Expr whiteness = (channel(0) + channel(1) + channel(2)) * (1.F / 3);
    output(x, y) = pow(nearness, 4) * (0.2F + 0.8F * whiteness);

    schedule_pixels(output);
  }
};

/// The light that a clipped pixel is given, from two blurs of the bright parts of the picture.
class Headroom : public Kernel<Headroom> {
 public:
  Input<Buffer<float, 3>> nearby{"nearby"}, around{"around"};
  Input<float> gain{"gain"}, offset{"offset"}, ceiling{"ceiling"};
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    const auto brightest_of = [&](const ImageParam& blur) {
      return clamp(max(blur(x, y, 0), blur(x, y, 1), blur(x, y, 2)), 1e-20F, 1e6F);
    };
    const Expr extent = brightest_of(nearby);
    const Expr crowd = 1 + pow(65 * brightest_of(around), 2);
    const Expr lamp = gain / (crowd * sqrt(crowd) * (1 + 4 * extent));
    // The white core dilutes the colour of the rim. Cubing its share of white takes that out, at the same
    // hue.
    const Expr white = clamp(min(nearby(x, y, 0), nearby(x, y, 1), nearby(x, y, 2)) / extent, 0.F, 1.F);
    const Expr hue = clamp(1 - (1 - nearby(x, y, c) / extent) * (1 + white + white * white), 0.F, 1.F);
    output(x, y, c) = clamp(lamp + offset, 0.F, ceiling) * hue;

    schedule_colours(output, output);
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Clipping, clipping)
HALIDE_REGISTER_GENERATOR(glow::kernels::Headroom, headroom)
