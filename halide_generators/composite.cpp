// From the spread light back onto the beauty.

#include "bank.h"

namespace glow::kernels {

/// A generator that does what the Plan's Mix does, but for its gain.
template <class Derived>
class Mixing : public Kernel<Derived> {
 public:
  GeneratorInput<float> ceiling{"ceiling"};
  GeneratorInput<bool> weighted{"weighted"};
  GeneratorInput<Buffer<float, 3>[3]> weight{"weight"};
  GeneratorInput<float> weight_offset{"weight_offset"}, weight_gain{"weight_gain"};

 protected:
  using Kernel<Derived>::x;

  Expr mixed(const Expr& light, const Expr& row, int k) {
    const Expr factor = clamp(weight_offset + weight_gain * channel_of(weight.at(k), x, row, k), 0.F, 1e6F);
    return clamp(light, 0.F, ceiling) * select(weighted, factor, 1.F);
  }
};

/// The output may be the input.
class Mix : public Mixing<Mix> {
 public:
  Input<Buffer<float, 3>> input{"input"};
  Input<float[3]> gain{"gain"};
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    const auto channel = [&](int k) { return min(mixed(input(x, y, k) * gain[k], y, k), brightest); };
    output(x, y, c) = mux(c, {channel(0), channel(1), channel(2)});

    schedule_colours(output, output);
    output.specialize(weighted);
  }
};

/// Runs the light's last filter and last Mix, and blends the result onto the beauty. Where nothing is added,
/// and for NaN and infinity, the beauty keeps its bits. The result may be the beauty.
class Composite : public Mixing<Composite> {
 public:
  /// 3 or 4 where the beauty and the result hold that many channels side by side in each pixel. Only the
  /// first beauty is then read, and a fourth channel is copied.
  GeneratorParam<int> interleaved{"interleaved", 0};

  /// It and the result may be a batch. In the other inputs its images lie one below the other.
  Input<Buffer<void, 4>[3]> beauty{"beauty"};
  /// Still to be filtered down its columns, by a bank of one group of taps.
  Input<Buffer<float, 3>> light{"light"};
  Input<Buffer<int32_t, 1>> first{"first"};
  Input<Buffer<float, 2>> taps{"taps"};
  Input<bool> screen{"screen"}, drained{"drained"}, held_out{"held_out"};
  Input<Buffer<float, 3>> drain{"drain"};
  Input<Buffer<float, 2>> holdout{"holdout"};
  /// For a GPU: the beauty and the result start at multiples of 16 bytes.
  Input<bool> is_aligned{"is_aligned"};
  Output<Buffer<void, 4>> result{"result"};

  void generate() {
    const int channels = std::max(3, interleaved.value());
    std::vector<Expr> pixel{blended(0), blended(1), blended(2)};
    if (channels == 4) pixel.push_back(beauty_bits(3));
    result(x, y, c, image) = mux(c, pixel);

    describe_layout();
    result.dim(2).set_bounds(0, channels);
    result.reorder(c, x, y).unroll(c);
    const Expr is_plain = !screen && !drained && !held_out && !weighted;
    if (on_gpu()) schedule_aligned(is_plain && is_aligned);
    schedule_pixels(result);
    if (on_gpu()) result.gpu_blocks(image);
    if (!on_gpu()) result.specialize(is_plain);
  }

 private:
  Expr beauty_bits(int k) {
    return interleaved.value() > 0 ? beauty[0](x, y, k, image) : channel_of(beauty.at(k), x, y, k, image);
  }

  Expr blended(int k) {
    const Bank bank{first, taps};
    const Expr row = on_gpu() ? y + image * beauty.at(0).dim(1).extent() : Expr(y);
    Expr filtered = 0.F;
    for (int tap = 0; tap < tap_padding; ++tap)
      filtered += bank.weight(row, tap, light.dim(1)) * light(x, bank.place(row, tap, light.dim(1)), k);

    const Expr bits = beauty_bits(k);
    const Expr b = value_of(bits);
    const Expr g = mixed(filtered, row, k);
    const Expr change = select(screen, min(g, brightest) * clamp(1 - b, 0.F, 1e7F), drained,
                               g - clamp(b, 0.F, drain(x, row, k)), g);
    const Expr added = change * select(held_out, max(1 - holdout(x, row), 0.F), 1.F);
    return select(is_number(bits) && added != 0, bits_of(bits.type(), b + added), bits);
  }

  /// A GPU takes any layout.
  void describe_layout() {
    const int step = interleaved;
    if (step == 0 && !on_gpu()) return;
    for (int k = 0; k < 3; ++k) beauty.at(k).dim(0).set_stride(Expr());
    result.dim(0).set_stride(Expr());
    if (step == 0) return;
    promise_interleaving(beauty.at(0), step);
    promise_interleaving(result, step);
  }

  /// Four pixels at a time, where every row allows it.
  void schedule_aligned(Expr applies) {
    const Expr left = result.dim(0).min();
    promise_alignment(light);
    light.dim(0).set_min(left);
    applies = applies && result.dim(0).extent() % 4 == 0;
    const auto require_planar = [&](OutputImageParam pixels) {
      pixels.set_host_alignment(16);
      applies = applies && pixels.dim(0).stride() == 1;
      for (const int d : {1, 2, 3}) applies = applies && pixels.dim(d).stride() % 4 == 0;
    };
    require_planar(result);
    for (int k = 0; k < 3; ++k) {
      beauty.at(k).dim(0).set_min(left);
      require_planar(beauty.at(k));
    }
    Var lane("lane");
    result.specialize(applies)
        .split(x, x, lane, 4)
        .reorder(lane, c)
        .vectorize(lane)
        .gpu_tile(x, y, xi, yi, 32, 4, TailStrategy::GuardWithIf)
        .gpu_blocks(image);
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Mix, mix)
HALIDE_REGISTER_GENERATOR(glow::kernels::Composite, composite)
