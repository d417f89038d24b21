// Between the types of sample that files store and floats.
#include "codes.h"

namespace glow::kernels {

/// From half to float or back.
class Convert : public Kernel<Convert> {
 public:
  Input<Buffer<void, 2>> input{"input"};
  Output<Buffer<void, 2>> output{"output"};

  void generate() {
    const Expr bits = input(x, y);
    const Expr other = cast(output.type(), 0);
    const Expr sign = select(bits != magnitude_bits(bits), constant(other, 0x8000, 0x8000'0000), other);
    const Expr special = select(magnitude_bits(bits) == infinity_bits(bits), infinity_bits(other),
                                constant(other, 0x7e00, 0x7fc0'0000));
    output(x, y) = select(is_number(bits), bits_of(output.type(), value_of(bits)), sign | special);

    schedule_pixels(output);
  }
};

/// Integers as floats, over `divisor`.
class Widen : public Kernel<Widen> {
 public:
  Input<Buffer<void, 2>> input{"input"};
  Input<float> divisor{"divisor"};
  Output<Buffer<float, 2>> output{"output"};

  void generate() {
    // A true division, so that the top code is exactly 1.
    output(x, y) = strict_float(cast<float>(input(x, y)) / divisor);

    schedule_pixels(output);
  }
};

/// Code values through a table with an entry for each.
class LookUp : public Kernel<LookUp> {
 public:
  Input<Buffer<void, 2>> codes{"codes"};
  Input<Buffer<float, 1>> table{"table"};
  Output<Buffer<float, 2>> output{"output"};

  void generate() {
    output(x, y) = table(cast<int>(codes(x, y)));
    // Plain loads take a third less time than a gather does on AMD's processors, and Arm's have none.
    if (on_gpu()) schedule_pixels(output);
    if (!on_gpu()) output.unroll(x, 16, TailStrategy::GuardWithIf);
  }
};

/// To `levels` + 1 codes, spread over the whole range of the output's type.
class Quantise : public Kernel<Quantise> {
 public:
  Input<Buffer<uint32_t, 2>> input{"input"};
  Input<float> levels{"levels"};
  Input<bool> dither{"dither"};
  Input<int> image_height{"image_height"};
  Output<Buffer<void, 2>> output{"output"};

  void generate() {
    const Expr code = code_of(clipped(input(x, y), 1.F), levels, dither, x, row_in_image(y, image_height));
    output(x, y) = cast(output.type(), cast<int>(code * (cast<float>(output.type().max()) / levels) + 0.5F));

    schedule_pixels(output);
  }
};

/// Copies pixels between two layouts of any strides, on a GPU.
class Restride : public Kernel<Restride> {
 public:
  Input<Buffer<void, 4>> input{"input"};
  Output<Buffer<void, 4>> output{"output"};

  void generate() {
    output(x, y, c, image) = input(x, y, c, image);
    input.dim(0).set_stride(Expr());
    output.dim(0).set_stride(Expr());
    schedule_threads(output.reorder(c, x, y)).gpu_blocks(image);
  }
};

/// On a GPU: copies the samples that both windows hold, or makes those black, and leaves the others alone.
class Paste : public Kernel<Paste> {
 public:
  Input<Buffer<void, 2>> input{"input"};
  Input<bool> black{"black"};
  Output<Buffer<void, 2>> output{"output"};

  void generate() {
    Region both;
    for (const int d : {0, 1}) {
      const Expr first = max(input.dim(d).min(), output.dim(d).min());
      both.emplace_back(first, min(input.dim(d).max(), output.dim(d).max()) - first + 1);
    }
    const RDom place(both);
    output(x, y) = undef(output.type());
    output(place.x, place.y) = select(black, cast(output.type(), 0), input(place.x, place.y));
    // The first stage does nothing, but on the host it would ask for the samples there.
    output.gpu_tile(x, y, xi, yi, 64, 4, TailStrategy::GuardWithIf);
    output.update().gpu_tile(place.x, place.y, RVar(), RVar(), 64, 4, TailStrategy::GuardWithIf);
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Convert, convert)
HALIDE_REGISTER_GENERATOR(glow::kernels::Widen, widen)
HALIDE_REGISTER_GENERATOR(glow::kernels::LookUp, look_up)
HALIDE_REGISTER_GENERATOR(glow::kernels::Quantise, quantise)
HALIDE_REGISTER_GENERATOR(glow::kernels::Restride, restride)
HALIDE_REGISTER_GENERATOR(glow::kernels::Paste, paste)
