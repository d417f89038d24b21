// The separable filters: each runs along one axis, and writes or adds to whole padded rows.
#include "kernel.h"

namespace glow::kernels {

template <class Derived>
class Filter : public Kernel<Derived> {
 public:
  GeneratorInput<Buffer<float, 3>> input{"input"};
  GeneratorInput<bool> accumulate{"accumulate"};
  /// The output again, to be added to.
  GeneratorInput<Buffer<float, 3>> before{"before"};

  // Added here, so that it follows the inputs of derived classes.
  void configure() { result_ = this->template add_output<Buffer<float, 3>>("output"); }

 protected:
  Func output{"output"};
  Var lane{"lane"};

  using Kernel<Derived>::x, Kernel<Derived>::y, Kernel<Derived>::c, Kernel<Derived>::xi,
      Kernel<Derived>::lanes, Kernel<Derived>::on_gpu;

  void write(const Expr& value) {
    output(x, y, c) = select(accumulate, before(x, y, c) + value, value);
    *result_ = output;
  }

  /// The input, with black or its edge pixels to the left and right.
  Func extended(const Expr& repeat_edge) {
    const Expr first = input.dim(0).min();
    const Expr last = input.dim(0).max();
    const Expr sample = input(clamp(likely(x), first, last), y, c);
    Func row("extended");
    row(x, y, c) = select(x < first || x > last, sample * cast<float>(repeat_edge), sample);
    return row;
  }

  /// Enough independent sums to keep the multipliers busy, and few enough to stay in registers.
  int tile() const { return std::min(row_padding, 8 * lanes()); }

  Stage schedule_tiles() {
    return output.split(x, x, xi, tile(), TailStrategy::RoundUp).vectorize(xi, lanes()).unroll(xi);
  }

  /// A GPU's thread takes `count` neighbours of a row.
  Stage schedule_gpu(int count) {
    Var yi("yi");
    return output.split(x, x, xi, row_padding, TailStrategy::RoundUp)
        .split(xi, xi, lane, count)
        .split(y, y, yi, 2 * count, TailStrategy::GuardWithIf)
        .reorder(lane, xi, yi, x, y)
        .gpu_threads(xi, yi)
        .gpu_blocks(x, y, c);
  }

  /// Unrolled, so that several taps' loads are in flight at once.
  Stage schedule_gpu_sum(Func sum, const RDom& taps) {
    RVar outer("outer");
    RVar inner("inner");
    sum.compute_at(output, xi).unroll(x);
    return sum.update()
        .split(taps, outer, inner, 4, TailStrategy::GuardWithIf)
        .reorder(x, inner, outer)
        .unroll(inner);
  }

  /// Lets a GPU load and store four floats at a time.
  void promise_alignment() {
    const Expr first = output.output_buffer().dim(0).min();
    const auto promise = [&](OutputImageParam buffer) {
      buffer.set_host_alignment(16);
      for (const int d : {1, 2}) buffer.dim(d).set_stride(buffer.dim(d).stride() / 4 * 4);
      return buffer.dim(0);
    };
    promise(output.output_buffer());
    promise(ImageParam(before)).set_min(first);
    promise(ImageParam(input)).set_min(first);
  }

  void schedule_sum(Func sum, const RDom& taps, const Var& level) {
    sum.compute_at(output, level).vectorize(x, lanes()).unroll(x);
    sum.update().split(x, x, xi, lanes()).reorder(xi, x, taps).vectorize(xi).unroll(x);
  }

 private:
  GeneratorOutput<Buffer<float, 3>>* result_ = nullptr;
};

/// A filter whose every output has its own taps.
template <class Derived>
class BankFilter : public Filter<Derived> {
 public:
  GeneratorInput<Buffer<int32_t, 1>> first{"first"};
  GeneratorInput<Buffer<float, 2>> weights{"weights"};

 protected:
  RDom all_taps() { return {0, weights.dim(1).extent(), "tap"}; }

  /// Black beyond the input, so that a strip gives just its own share of the result.
  template <class Sample>
  Expr weighted(const Expr& position, const RDom& tap, int axis, const Sample& sample) {
    const Expr wanted = first(position) + tap;
    const Expr nearest = clamp(wanted, this->input.dim(axis).min(), this->input.dim(axis).max());
    return select(nearest == wanted, weights(position, tap), 0.F) * sample(nearest);
  }
};

class Vertical : public BankFilter<Vertical> {
 public:
  void generate() {
    const RDom tap = all_taps();
    Func sum("sum");
    sum(x, y, c) += weighted(y, tap, 1, [&](const Expr& row) { return input(x, row, c); });
    write(sum(x, y, c));

    if (on_gpu()) {
      promise_alignment();
      schedule_gpu(4).vectorize(lane);
      schedule_gpu_sum(sum, tap).vectorize(x);
      return;
    }
    // Down a few tiles at a time, so that the rows under the filter stay in the first-level cache.
    Var xo("xo");
    schedule_tiles()
        .split(x, xo, x, 256 / tile(), TailStrategy::GuardWithIf)
        .reorder(xi, x, y, xo)
        .specialize(accumulate);
    schedule_sum(sum, tap, x);
  }
};

class Resample : public BankFilter<Resample> {
 public:
  void generate() {
    const RDom tap = all_taps();
    Func sum("sum");
    sum(x, y, c) += weighted(x, tap, 0, [&](const Expr& column) { return input(column, y, c); });
    write(sum(x, y, c));

    if (on_gpu()) {
      schedule_gpu(2).unroll(lane);
      schedule_gpu_sum(sum, tap).unroll(x);
      return;
    }
    output.split(x, x, xi, lanes(), TailStrategy::RoundUp).vectorize(xi);
    schedule_sum(sum, tap, x);
  }
};

/// For a bank whose first tap is always `lead` pixels left of the output.
class Slide : public Filter<Slide> {
 public:
  Input<int> lead{"lead"};
  Input<Buffer<float, 2>> weights{"weights"};

  void generate() {
    const RDom tap(0, weights.dim(1).extent(), "tap");
    Func row = extended(Internal::const_false());
    Func sum("sum");
    sum(x, y, c) += weights(x, tap) * row(x + tap - lead, y, c);
    write(sum(x, y, c));

    if (on_gpu()) {
      schedule_gpu(2).unroll(lane);
      schedule_gpu_sum(sum, tap).unroll(x);
      return;
    }
    // Down a column of tiles, whose weights then stay in the first-level cache.
    schedule_tiles()
        .split(y, y, yi, 16, TailStrategy::GuardWithIf)
        .reorder(xi, yi, x, y)
        .specialize(accumulate);
    row.compute_at(output, y).vectorize(x, lanes(), TailStrategy::RoundUp);
    schedule_sum(sum, tap, yi);
  }
};

class Halve : public Filter<Halve> {
 public:
  Input<bool> repeat_edge{"repeat_edge"};

  void generate() {
    Func row = extended(repeat_edge);
    Func phases("phases");
    phases(x, y, c) = {row(2 * x, y, c), row(2 * x + 1, y, c)};
    Expr sum = 0.F;
    for (int t = 0; t < binomial_taps; ++t) {
      sum += binomial[t] * phases(x + ((t - binomial_lead) >> 1), y, c)[t & 1];
    }
    write(sum);

    if (on_gpu()) {
      schedule_gpu(4).unroll(lane);
      return;
    }
    // Shuffling even and odd pixels apart once leaves plain loads for all six taps.
    schedule_tiles().specialize(accumulate);
    row.compute_at(output, y).vectorize(x, lanes(), TailStrategy::RoundUp);
    phases.compute_at(output, y).vectorize(x, lanes(), TailStrategy::RoundUp);
  }
};

class Enlarge : public Filter<Enlarge> {
 public:
  void generate() {
    Func row = extended(Internal::const_false());
    std::array<Expr, 2> phases{0.F, 0.F};
    for (int t = 0; t < binomial_taps; ++t) {
      phases[t & 1] += 2 * binomial[t] * row(x / 2 - ((t - binomial_lead) >> 1), y, c);
    }
    Func fine("fine");
    fine(x, y, c) = select(x % 2 == 0, phases[0], phases[1]);
    write(fine(x, y, c));

    if (on_gpu()) {
      schedule_gpu(4).unroll(lane);
      return;
    }
    // Pairs of pixels from an even position, so that the choice of phase is made at compile time.
    schedule_tiles().specialize(accumulate);
    fine.compute_at(output, y)
        .align_bounds(x, 2)
        .split(x, x, xi, 2, TailStrategy::RoundUp)
        .unroll(xi)
        .vectorize(x, lanes(), TailStrategy::RoundUp);
    row.compute_at(output, y).vectorize(x, lanes(), TailStrategy::RoundUp);
  }
};

class Copy : public Filter<Copy> {
 public:
  void generate() {
    write(input(x, y, c));

    if (on_gpu()) {
      schedule_gpu(4).unroll(lane);
      return;
    }
    schedule_tiles().specialize(accumulate);
  }
};

class Clear : public Kernel<Clear> {
 public:
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    output(x, y, c) = 0.F;

    schedule_pixels(output);
    if (on_gpu()) output.gpu_blocks(c);
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Vertical, vertical)
HALIDE_REGISTER_GENERATOR(glow::kernels::Resample, resample)
HALIDE_REGISTER_GENERATOR(glow::kernels::Slide, slide)
HALIDE_REGISTER_GENERATOR(glow::kernels::Halve, halve)
HALIDE_REGISTER_GENERATOR(glow::kernels::Enlarge, enlarge)
HALIDE_REGISTER_GENERATOR(glow::kernels::Copy, copy)
HALIDE_REGISTER_GENERATOR(glow::kernels::Clear, clear)
