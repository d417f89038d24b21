// From masks and identifiers to the weights and the light of what they select.
#include "kernel.h"

namespace glow::kernels {

/// A mask's float samples as a weight.
class Weigh : public Kernel<Weigh> {
 public:
  Input<Buffer<uint32_t, 2>> mask{"mask"};
  Input<float> scale{"scale"}, low{"low"}, ceiling{"ceiling"};
  Output<Buffer<float, 2>> weight{"weight"};

  void generate() {
    weight(x, y) =
        select(is_number(mask(x, y)), clamp((value_of(mask(x, y)) - low) * scale, 0.F, ceiling), 0.F);

    schedule_pixels(weight);
  }
};

/// Adds one rank of identifiers: its coverage times the values that the table has for each pixel's
/// identifier. In the table every key is in one of two slots, so that any number of keys costs the same.
class Pick : public Kernel<Pick> {
 public:
  Input<Buffer<uint32_t, 2>> ids{"ids"};
  Input<Buffer<uint32_t, 2>> coverage{"coverage"};
  Input<Buffer<uint32_t, 1>> keys{"keys"};
  Input<Buffer<float, 2>> values{"values"};
  Input<uint32_t[2]> multiplier{"multiplier"};
  Input<uint32_t> shift{"shift"};
  Output<Buffer<float, 3>> picked{"picked"};

  void generate() {
    const auto slot = [&](int k) {
      return clamp(cast<int>((ids(x, y) * multiplier[k]) >> shift), 0, keys.dim(0).max());
    };
    Func found("found");
    found(x, y) = {
        select(keys(slot(0)) == ids(x, y), slot(0), slot(1)),
        select(keys(slot(0)) == ids(x, y) || keys(slot(1)) == ids(x, y), light_of(coverage(x, y)), 0.F)};
    picked(x, y, c) = undef<float>();
    picked(x, y, c) += min(found(x, y)[1], 1.F) * values(c, clamp(found(x, y)[0], 0, keys.dim(0).max()));

    schedule_colours(picked, picked.update(), 4);
    found.compute_at(picked, x).vectorize(x, lanes(), TailStrategy::GuardWithIf);
  }
};

/// The colour of the pixels that a matte leaves wholly uncovered, with a fourth channel that marks them.
class Background : public Kernel<Background> {
 public:
  Input<Buffer<uint32_t, 2>[3]> colour{"colour"};
  Input<Buffer<float, 2>> matte{"matte"};
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    const Expr sample =
        mux(c, {light_of(colour[0](x, y)), light_of(colour[1](x, y)), light_of(colour[2](x, y)), 1.F});
    output(x, y, c) = select(matte(x, y) > 0, 0.F, sample);

    schedule_colours(output, output, 4);
  }
};

/// The light of the objects alone: the colour less the uncovered share of the blurred background.
class Unmix : public Kernel<Unmix> {
 public:
  Input<Buffer<uint32_t, 2>[3]> colour{"colour"};
  Input<Buffer<float, 2>> matte{"matte"};
  Input<Buffer<float, 3>> background{"background"};
  /// Gives the rest of the light instead.
  Input<bool> inverted{"inverted"};
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    const Expr light =
        mux(c, {light_of(colour[0](x, y)), light_of(colour[1](x, y)), light_of(colour[2](x, y))});
    // With no uncovered pixel near, the pixel stands for its own background, which gives colour × matte.
    constexpr float own_share = 1e-6F;
    const Expr behind = (background(x, y, c) + own_share * light) / (background(x, y, 3) + own_share);
    const Expr rest = select(matte(x, y) > 0, min(max(1 - matte(x, y), 0.F) * behind, light), light);
    output(x, y, c) = select(inverted, rest, light - rest);

    schedule_colours(output, output);
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Weigh, weigh)
HALIDE_REGISTER_GENERATOR(glow::kernels::Pick, pick)
HALIDE_REGISTER_GENERATOR(glow::kernels::Background, background)
HALIDE_REGISTER_GENERATOR(glow::kernels::Unmix, unmix)
