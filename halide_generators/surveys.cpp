// Facts about a window of samples.
#include "kernel.h"

namespace glow::kernels {

template <class Derived>
class Survey : public Kernel<Derived> {
 protected:
  using Kernel<Derived>::x, Kernel<Derived>::y, Kernel<Derived>::lanes, Kernel<Derived>::on_gpu;

  void answer(Func found, const std::vector<Expr>& values) {
    found(x) = mux(x, values);
    if (on_gpu()) found.gpu_single_thread();
  }

  /// The largest of `measure`, which is never negative, over `window`. Columns first, a vector at a time.
  /// Columns whose number modulo 4 is `skipped` are left out.
  template <class Window>
  Expr largest(const Expr& measure, const Window& window, const Expr& skipped = Expr()) {
    const RDom rows(window.dim(1).min(), window.dim(1).extent());
    const RDom across(0, window.dim(0).extent());
    Func samples;
    Func columns;
    Func overall;
    samples(x, y) = measure;
    columns(x) = cast(measure.type(), 0);
    columns(x) = max(columns(x), samples(x + window.dim(0).min(), rows));
    if (skipped.defined()) columns(x) = select((x & 3) == skipped, cast(measure.type(), 0), columns(x));
    overall() = cast(measure.type(), 0);
    overall() = max(overall(), columns(across));

    this->schedule_column_totals(columns, rows, 4);
    overall.compute_root();
    if (on_gpu()) {
      if (skipped.defined()) columns.update(1).gpu_tile(x, Var(), 64, TailStrategy::GuardWithIf);
      overall.gpu_single_thread().update().gpu_single_thread();
    } else {
      if (skipped.defined()) columns.update(1).vectorize(x, 4 * lanes(), TailStrategy::GuardWithIf);
      overall.update().atomic().vectorize(across, 4 * lanes(), TailStrategy::GuardWithIf);
    }
    return overall();
  }
};

/// The bits of the largest magnitude: 0 for black, and those of infinity or more if a sample is not finite.
class Peak : public Survey<Peak> {
 public:
  Input<Buffer<void, 2>> input{"input"};
  /// Every fourth column is left out. That is the alpha, in a row of interleaved pixels.
  Input<bool> skips_fourth{"skips_fourth"};
  Output<Buffer<uint32_t, 1>> found{"found"};

  void generate() {
    answer(found, {cast<uint32_t>(largest(magnitude_bits(input(x, y)), input, select(skips_fourth, 3, 4)))});
  }
};

/// The lowest and the highest bits of any sample.
class Bounds : public Survey<Bounds> {
 public:
  Input<Buffer<void, 2>> input{"input"};
  Output<Buffer<void, 1>> found{"found"};

  void generate() { answer(found, {~largest(~input(x, y), input), largest(input(x, y), input)}); }
};

/// Over finite pixels: the largest difference between channels, and the largest value.
class Extremes : public Survey<Extremes> {
 public:
  Input<Buffer<void, 2>[3]> colour{"colour"};
  Output<Buffer<float, 1>> found{"found"};

  void generate() {
    const Expr r = colour[0](x, y);
    const Expr g = colour[1](x, y);
    const Expr b = colour[2](x, y);
    const Expr counts = is_number(r) && is_number(g) && is_number(b);
    const Expr high = max(light_of(r), light_of(g), light_of(b));
    const Expr low = min(light_of(r), light_of(g), light_of(b));
    answer(found, {largest(select(counts, high - low, 0.F), colour[0]), largest(high, colour[0])});
  }
};

/// For each column, counts of what tells a cut-out from a glow map. See glow::AlphaCounts.
class CountAlpha : public Kernel<CountAlpha> {
 public:
  Input<Buffer<uint32_t, 2>[3]> colour{"colour"};
  Input<Buffer<uint32_t, 2>> alpha{"alpha"};
  /// Colour up to this counts as none.
  Input<float> black{"black"};
  Output<Buffer<uint32_t, 2>> counts{"counts"};

  void generate() {
    const RDom row(alpha.dim(1).min(), alpha.dim(1).extent());
    const auto brightness = [&](const Expr& column) {
      return max(light_of(colour[0](column, row)), light_of(colour[1](column, row)),
                 light_of(colour[2](column, row)));
    };
    const Expr a = select(is_number(alpha(x, row)), value_of(alpha(x, row)), 2.F);
    const Expr is_clear = abs(a) < 1e-6F;
    const Expr is_coloured = is_clear && brightness(x) > black;
    const Expr differs = abs(brightness(x) - brightness(max(likely(x - 1), alpha.dim(0).min()))) > black;
    Func totals("totals");
    totals(x) = {0, 0, 0, 0};
    totals(x) = {totals(x)[0] + cast<int>(is_clear), totals(x)[1] + cast<int>(is_coloured),
                 totals(x)[2] + cast<int>(is_coloured && differs),
                 totals(x)[3] + cast<int>(abs(a - 0.5F) > 0.75F)};
    counts(x, c) = cast<uint32_t>(mux(c, totals(x)));

    schedule_column_totals(totals, row);
    counts.bound(c, 0, 4).reorder(c, x).unroll(c);
    if (on_gpu()) {
      counts.gpu_tile(x, xi, 64, TailStrategy::GuardWithIf);
    } else {
      schedule_pixels(counts);
    }
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Peak, peak)
HALIDE_REGISTER_GENERATOR(glow::kernels::Extremes, extremes)
HALIDE_REGISTER_GENERATOR(glow::kernels::CountAlpha, count_alpha)
HALIDE_REGISTER_GENERATOR(glow::kernels::Bounds, bounds)
