#pragma once

#include "kernel.h"

namespace glow::kernels {

/// A filter that writes or adds to whole padded rows of a working image.
template <class Derived>
class Filter : public Kernel<Derived> {
 public:
  /// Of a GPU's block.
  GeneratorParam<int> tile_rows{"tile_rows", 8};
  GeneratorInput<Buffer<float, 3>> input{"input"};
  GeneratorInput<bool> accumulate{"accumulate"};
  /// The output again, to be added to.
  GeneratorInput<Buffer<float, 3>> before{"before"};

  // Added here, so that it follows the inputs of derived classes.
  void configure() { result_ = this->template add_output<Buffer<float, 3>>("output"); }

 protected:
  Func output{"output"};
  Var line{"line"}, thread{"thread"};

  using Kernel<Derived>::x, Kernel<Derived>::y, Kernel<Derived>::c, Kernel<Derived>::xi,
      Kernel<Derived>::lanes, Kernel<Derived>::on_gpu;

  void write(const Expr& value) { overwrite(select(accumulate, before(x, y, c) + value, value)); }

  void overwrite(const Expr& value) {
    output(x, y, c) = value;
    *result_ = output;
  }

  /// Enough independent sums to keep the multipliers busy, and few enough to stay in registers.
  int tile() const { return std::min(row_padding, 8 * lanes()); }

  Stage schedule_tiles() {
    return output.split(x, x, xi, tile(), TailStrategy::RoundUp).vectorize(xi, lanes()).unroll(xi);
  }

  /// A block takes a tile, and each of its threads one pixel of `rows` of them.
  void schedule_gpu(int rows) {
    Var yi("yi");
    output.split(x, x, xi, row_padding, TailStrategy::RoundUp)
        .split(y, y, yi, tile_rows.value(), TailStrategy::GuardWithIf)
        .split(yi, yi, line, rows)
        .reorder(line, xi, yi, x, y)
        .unroll(line)
        .fuse(xi, yi, thread)
        .reorder(x, c, y)
        .gpu_threads(thread)
        .gpu_blocks(x, c, y);
  }

  /// How many taps are taken together, so that a GPU has their loads in flight at once.
  int group() const { return on_gpu() ? tap_padding : 1; }

  void schedule_gpu_sum(Func sum, const RDom& taps, const Var& unrolled) {
    RVar outer("outer");
    RVar inner("inner");
    sum.compute_at(output, thread).unroll(unrolled);
    sum.update()
        .split(taps, outer, inner, group())
        .reorder(unrolled, inner, outer)
        .unroll(unrolled)
        .unroll(inner);
  }

  /// A row, or the last one for a GPU's tile that overhangs the output.
  Expr in_output(const Expr& place) { return on_gpu() ? min(place, before.dim(1).max()) : place; }

  void schedule_sum(Func sum, const RDom& taps, const Var& level) {
    sum.compute_at(output, level).vectorize(x, lanes()).unroll(x);
    sum.update().split(x, x, xi, lanes()).reorder(xi, x, taps).vectorize(xi).unroll(x);
  }

 private:
  GeneratorOutput<Buffer<float, 3>>* result_ = nullptr;
};

}  // namespace glow::kernels
