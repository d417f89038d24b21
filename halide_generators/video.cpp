// Between RGB codes and the planes of a movie, whose colour differences may have half the size.
#include "codes.h"

namespace glow::kernels {

/// Windows start at 0, 0. Colour that RGB cannot hold is clipped.
class FromVideo : public Kernel<FromVideo> {
 public:
  Input<Buffer<void, 2>[3]> plane{"plane"};
  /// How often the second and the third plane are halved: 0 or 1.
  Input<int> shift_x{"shift_x"}, shift_y{"shift_y"};
  /// How far the first sample of those is past the first pixel's centre: 0 or half a pixel.
  Input<float> site_x{"site_x"}, site_y{"site_y"};
  /// By rows, each with an offset.
  Input<float[12]> matrix{"matrix"};
  Output<Buffer<void, 3>> output{"output"};

  void generate() {
    const std::vector<Expr> pixel{cast<float>(plane[0](x, y)), enlarged(1)(x, y), enlarged(2)(x, y)};
    std::vector<Expr> rgb;
    for (int k = 0; k < 3; ++k) {
      Expr sum = matrix[4 * k + 3] + 0.5F;
      for (int i = 0; i < 3; ++i) sum += matrix[4 * k + i] * pixel[i];
      rgb.push_back(cast(output.type(), clamp(cast<int>(sum), 0, cast<int>(output.type().max()))));
    }
    output(x, y, c) = mux(c, rgb);
    output.dim(0).set_min(0);
    schedule_colours(output, output);
  }

 private:
  /// Linearly, a row at a time.
  Func enlarged(int k) {
    const Func stored = BoundaryConditions::repeat_edge(plane[k]);
    const Expr place = select(shift_y > 0, (y - site_y) / 2, cast<float>(y));
    const Expr above = cast<int>(floor(place));
    Func row("row");
    row(x, y) = lerp(cast<float>(stored(x, above)), cast<float>(stored(x, above + 1)), place - above);
    const Expr even = lerp(row(x / 2, y), row(x / 2 - 1, y), site_x / 2);
    const Expr odd = lerp(row(x / 2, y), row(x / 2 + 1, y), (1 - site_x) / 2);
    Func wide("wide");
    wide(x, y) = select(shift_x == 0, row(x, y), x % 2 == 0, even, odd);

    row.compute_at(wide, y).store_in(MemoryType::Stack).vectorize(x, lanes(), TailStrategy::RoundUp);
    wide.compute_at(output, y).store_in(MemoryType::Stack).align_bounds(x, 2);
    wide.specialize(shift_x == 0).vectorize(x, lanes(), TailStrategy::RoundUp);
    wide.split(x, x, xi, 2, TailStrategy::RoundUp).unroll(xi).vectorize(x, lanes(), TailStrategy::RoundUp);
    return wide;
  }
};

/// One plane: `base`, plus what the change from `before` to `after` comes to. Where RGB has not changed, the
/// plane keeps its codes, even those that RGB cannot hold. RGB's edge pixels repeat outwards.
class ToVideo : public Kernel<ToVideo> {
 public:
  GeneratorParam<bool> halved{"halved", false};
  Input<Buffer<uint16_t, 2>[3]> after{"after"};
  Input<Buffer<void, 2>[3]> before{"before"};
  Input<Buffer<void, 2>> base{"base"};
  /// For `after`'s codes.
  Input<float[3]> weight{"weight"};
  Input<float> base_gain{"base_gain"}, offset{"offset"}, top{"top"};
  Input<int> shift_y{"shift_y"};
  Input<float> site_x{"site_x"};
  Input<bool> dither{"dither"};
  Output<Buffer<void, 2>> output{"output"};

  void generate() {
    const int widening = output.type().bits() == 8 ? 257 : 1;
    const auto& across = after.at(0).dim(0);
    const auto change = [&](const Expr& row) {
      const Expr column = clamp(likely(x), across.min(), across.max());
      const Expr own = min(row, after.at(0).dim(1).max());
      Expr sum = 0.F;
      for (int k = 0; k < 3; ++k)
        sum += weight[k] *
               cast<float>(cast<int>(after[k](column, own)) - widening * cast<int>(before[k](column, own)));
      return sum;
    };
    Func row("row");
    const Expr step = clamp(shift_y, 0, 1);
    row(x, y) = halved ? (change(y * (1 + step)) + change(y * (1 + step) + step)) / 2 : change(y);
    Expr mean = row(x, y);
    if (halved) {
      mean = row(2 * x, y) / 2 + lerp(row(2 * x - 1, y), row(2 * x + 1, y), 0.5F + site_x) / 2;
      row.compute_at(output, y).store_in(MemoryType::Stack).vectorize(x, lanes(), TailStrategy::RoundUp);
    }
    const Expr code = clamp(base_gain * cast<float>(base(x, y)) + offset + mean, 0.F, top);
    output(x, y) = cast(output.type(), cast<int>(code_of(code, 1.F, dither, x, y)));
    schedule_pixels(output);
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::FromVideo, from_video)
HALIDE_REGISTER_GENERATOR(glow::kernels::ToVideo, to_video)
