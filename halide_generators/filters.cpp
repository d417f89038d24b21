// Filters by any bank, along one axis or both.
#include "bank.h"
#include "filter.h"

namespace glow::kernels {

class Vertical : public Filter<Vertical> {
 public:
  Input<Buffer<int32_t, 1>> first{"first"};
  Input<Buffer<float, 2>> weights{"weights"};

  void generate() {
    const Bank bank{first, weights};
    RDom tap = bank.taps(group());
    Func sum("sum");
    if (on_gpu()) {
      sum(x, y, c) += bank.weight(y, tap, input.dim(1)) * input(x, bank.place(y, tap, input.dim(1)), c);
    } else {
      // A CPU shortens the loop instead of giving taps no weight.
      const Expr row = first(y) + tap;
      tap.where(input.dim(1).min() <= row && row <= input.dim(1).max());
      sum(x, y, c) +=
          weights(y, tap) * input(x, unsafe_promise_clamped(row, input.dim(1).min(), input.dim(1).max()), c);
    }
    write(sum(x, y, c));

    if (on_gpu()) {
      schedule_gpu(1);
      schedule_gpu_sum(sum, tap, x);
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

class Resample : public Filter<Resample> {
 public:
  Input<Buffer<int32_t, 1>> first{"first"};
  Input<Buffer<float, 2>> weights{"weights"};

  void generate() {
    const Bank bank{first, weights};
    const RDom tap = bank.taps(group());
    Func sum("sum");
    sum(x, y, c) +=
        bank.weight(x, tap, input.dim(0)) * input(bank.place(x, tap, input.dim(0)), in_output(y), c);
    write(sum(x, y, c));

    if (on_gpu()) {
      schedule_gpu(tile_rows);
      schedule_gpu_sum(sum.bound_extent(y, tile_rows.value()), tap, y);
      return;
    }
    output.split(x, x, xi, lanes(), TailStrategy::RoundUp).vectorize(xi);
    schedule_sum(sum, tap, x);
  }
};

/// Vertical and then Resample, a tile at a time, so that what lies between them stays in a GPU's shared
/// memory.
class Separable : public Filter<Separable> {
 public:
  /// For each thread.
  GeneratorParam<int> rows{"rows", 4};
  Input<Buffer<int32_t, 1>> first_down{"first_down"};
  Input<Buffer<float, 2>> weights_down{"weights_down"};
  Input<Buffer<int32_t, 1>> first_across{"first_across"};
  Input<Buffer<float, 2>> weights_across{"weights_across"};
  /// The most columns under a tile, and the input's last one before its padding.
  Input<int> span{"span"}, last{"last"};

  void generate() {
    RDom tap_down = Bank{first_down, weights_down}.taps(1);
    const RDom tap_across = Bank{first_across, weights_across}.taps(group());
    // Columns are taken four at a time, counted from the input's first so that their loads are aligned.
    const Expr left = input.dim(0).min();
    const Expr tiles_left = first_across.dim(0).min();
    const auto first_quad = [&](const Expr& number) {
      return (first_across(tiles_left + number * row_padding) - left) / 4;
    };
    Var index("index");
    Var lane("lane");
    Func quad("quad");
    const Expr column = left + 4 * clamp(first_quad(index) + x, 0, input.dim(0).extent() / 4 - 1) + lane;
    const Expr row = first_down(in_output(y)) + tap_down;
    tap_down.where(input.dim(1).min() <= row && row <= input.dim(1).max());
    quad(lane, x, y, c, index) +=
        weights_down(in_output(y), tap_down) *
        input(column, unsafe_promise_clamped(row, input.dim(1).min(), input.dim(1).max()), c);
    Func shared("shared");
    const Expr place = left + 4 * first_quad(index) + x;
    shared(x, y, c, index) = select(left <= place && place <= last, quad(x % 4, x / 4, y, c, index), 0.F);
    Func sum("sum");
    const Expr own = (x - tiles_left) / row_padding;
    const Expr offset = first_across(x) - left - 4 * first_quad(own) + tap_across;
    // Loaded first, so that the wait for it overlaps the filter's.
    sum(x, y, c) = select(accumulate, before(x, in_output(y), c), 0.F);
    sum(x, y, c) +=
        weights_across(x, tap_across) * shared(unsafe_promise_clamped(offset, 0, span + 2), y, c, own);
    overwrite(sum(x, y, c));

    promise_alignment(input);
    output.output_buffer().dim(0).set_min(tiles_left);
    schedule_gpu(rows);
    schedule_gpu_sum(sum.bound_extent(y, rows), tap_across, y);
    Var next("next");
    shared.compute_at(output, x)
        .split(y, next, y, tile_rows.value(), TailStrategy::RoundUp)
        .split(x, x, lane, 4, TailStrategy::RoundUp)
        .unroll(lane)
        .fuse(x, y, x)
        .split(x, x, thread, row_padding * tile_rows / rows, TailStrategy::GuardWithIf)
        .reorder(lane, x, thread)
        .gpu_threads(thread);
    quad.compute_at(shared, x)
        .bound_extent(x, 1)
        .vectorize(lane)
        .update()
        .reorder(lane, tap_down)
        .vectorize(lane);
  }
};

class Copy : public Filter<Copy> {
 public:
  void generate() {
    write(input(x, y, c));

    if (on_gpu()) {
      schedule_gpu(4);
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
HALIDE_REGISTER_GENERATOR(glow::kernels::Separable, separable)
HALIDE_REGISTER_GENERATOR(glow::kernels::Copy, copy)
HALIDE_REGISTER_GENERATOR(glow::kernels::Clear, clear)
