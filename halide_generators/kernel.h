#pragma once

#include <Halide.h>

#include <cstdint>

#include "plan/binomial.h"

// What the generators share. Samples from files arrive as their bits, uint16 for half and uint32 for float:
// Halide's arithmetic assumes that there is no NaN or infinity, so those are recognised before it starts.
namespace glow::kernels {

using namespace Halide;

/// Light is capped here, far enough below the largest float that sums and gains cannot overflow.
constexpr float brightest = 1e30F;

inline bool is_half(const Expr& bits) { return bits.type().bits() == 16; }

inline Expr constant(const Expr& like, uint32_t half_bits, uint32_t float_bits) {
  return Internal::make_const(like.type(), uint64_t{is_half(like) ? half_bits : float_bits});
}
inline Expr infinity_bits(const Expr& like) { return constant(like, 0x7c00, 0x7f80'0000); }
inline Expr magnitude_bits(const Expr& bits) { return bits & constant(bits, 0x7fff, 0x7fff'ffff); }
inline Expr is_number(const Expr& bits) { return magnitude_bits(bits) < infinity_bits(bits); }

/// Whether the target of the generator that is running converts halves in hardware.
inline thread_local bool has_half_instructions = false;

/// Of a finite sample.
inline Expr value_of(const Expr& bits) {
  if (!is_half(bits) || has_half_instructions)
    return cast<float>(reinterpret(Float(bits.type().bits()), bits));
  const Expr magnitude = cast<int>(magnitude_bits(bits));
  const Expr value = select(magnitude < 0x400, cast<float>(magnitude) * 0x1p-24F,
                            reinterpret<float>((magnitude << 13) + (112 << 23)));
  return reinterpret<float>(reinterpret<uint32_t>(value) | cast<uint32_t>(bits >> 15) << 31);
}

/// The nearest half, the even one on a tie, for a value within its range.
inline Expr half_bits_of(const Expr& value) {
  if (has_half_instructions) return reinterpret<uint16_t>(cast(Float(16), value));
  const Expr bits = reinterpret<uint32_t>(value);
  const Expr magnitude = cast<int>(magnitude_bits(bits));
  const Expr normal = (magnitude - (112 << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
  // Beside 0.5 a float's last bit is worth what a denormal half's is, so the addition does the rounding.
  const Expr denormal = reinterpret<int>(reinterpret<float>(magnitude) + 0.5F) - 0x3f00'0000;
  return cast<uint16_t>(select(magnitude < 113 << 23, denormal, normal)) | cast<uint16_t>(bits >> 31 << 15);
}

/// A finite value stays finite.
inline Expr bits_of(Type type, const Expr& value) {
  if (type.bits() == 16) return half_bits_of(clamp(value, -65504.F, 65504.F));
  // On the bits: a clamp to the largest float would be optimised away.
  const Expr bits = reinterpret(type, value);
  return (bits ^ magnitude_bits(bits)) | min(magnitude_bits(bits), infinity_bits(bits) - 1);
}

/// A negative, NaN or infinite sample counts as 0.
inline Expr light_of(const Expr& bits) {
  const Expr light = value_of(select(bits < infinity_bits(bits), bits, constant(bits, 0, 0)));
  return is_half(bits) ? light : min(light, brightest);
}

inline Expr graded(const Expr& value, const Expr& scale, const Expr& offset, const Expr& ceiling) {
  return clamp(value * scale + offset, 0.F, ceiling);
}

/// Channel `k` of an image of three, or the only channel of an image of one. Kernels take whole images, not a
/// view of each channel, because NVIDIA's OpenCL crashes on releasing views that partly overlap.
template <class... Place>
Expr channel_of(const ImageParam& image, const Expr& x, const Expr& y, const Expr& k, const Place&... more) {
  return image(x, y, clamp(k, image.dim(2).min(), image.dim(2).max()), more...);
}

/// A CPU needs to know that a pixel's `channels` lie side by side, to use vectors.
inline void promise_interleaving(OutputImageParam pixels, int channels) {
  pixels.dim(0).set_stride(channels).dim(2).set_stride(1).set_bounds(0, channels);
}

/// Lets a GPU load four floats of a working image at a time.
inline void promise_alignment(ImageParam image) {
  image.set_host_alignment(16);
  for (const int d : {1, 2}) image.dim(d).set_stride(image.dim(d).stride() / 4 * 4);
}

/// The variables and schedules that every generator uses.
template <class Derived>
class Kernel : public Generator<Derived> {
 public:
  void init_from_context(const GeneratorContext& context) override {
    Generator<Derived>::init_from_context(context);
    has_half_instructions = context.target().features_any_of({Target::F16C, Target::CUDA});
  }

 protected:
  Var x{"x"}, y{"y"}, c{"c"}, image{"image"}, xi{"xi"}, yi{"yi"};

  int lanes() const { return this->template natural_vector_size<float>(); }

  bool on_gpu() const { return this->get_target().has_gpu_feature(); }

  /// For a stage over exactly a window, in which each pixel stands alone.
  void schedule_pixels(Stage stage, int vectors = 2) {
    if (on_gpu()) {
      schedule_threads(stage);
    } else {
      stage.vectorize(x, vectors * lanes(), TailStrategy::GuardWithIf);
    }
  }

  /// A thread takes a few pixels of a row, which keeps enough loads in flight.
  Stage schedule_threads(Stage stage) {
    Var turn("turn");
    return stage.tile(x, y, xi, yi, 256, 2, TailStrategy::GuardWithIf)
        .split(xi, turn, xi, 64)
        .reorder(turn, xi, yi, x, y)
        .unroll(turn)
        .gpu_threads(xi, yi)
        .gpu_blocks(x, y);
  }

  /// The same, where the channels share work.
  void schedule_colours(const Func& output, Stage stage, int channels = 3) {
    output.output_buffer().dim(2).set_bounds(0, channels);
    stage.reorder(c, x, y).unroll(c);
    schedule_pixels(stage);
  }

  /// For a function of x alone, whose update runs down the `rows` of each column.
  void schedule_column_totals(Func totals, const RDom& rows, int vectors = 2) {
    totals.compute_root();
    if (on_gpu()) {
      RVar next("next");
      totals.gpu_tile(x, xi, 64, TailStrategy::GuardWithIf)
          .update()
          .split(rows, rows, next, 16, TailStrategy::GuardWithIf)
          .unroll(next)
          .gpu_tile(x, xi, 64, TailStrategy::GuardWithIf);
    } else {
      totals.vectorize(x, vectors * lanes(), TailStrategy::GuardWithIf);
      totals.update().reorder(x, rows).vectorize(x, vectors * lanes(), TailStrategy::GuardWithIf);
    }
  }

  /// For complex columns, which come in whole vectors.
  void schedule_columns(Func output) {
    output.bound(c, 0, 2).reorder(c, x, y).unroll(c);
    if (on_gpu()) {
      schedule_threads(output);
    } else {
      output.vectorize(x, lanes(), TailStrategy::RoundUp);
    }
  }
};

}  // namespace glow::kernels
