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

inline Expr value_of(const Expr& bits) { return cast<float>(reinterpret(Float(bits.type().bits()), bits)); }

/// A finite value stays finite.
inline Expr bits_of(Type type, const Expr& value) {
  if (type.bits() == 16) return reinterpret(type, cast(Float(16), clamp(value, -65504.F, 65504.F)));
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

/// The variables and schedules that every generator uses.
template <class Derived>
class Kernel : public Generator<Derived> {
 protected:
  Var x{"x"}, y{"y"}, c{"c"}, xi{"xi"}, yi{"yi"};

  int lanes() const { return this->template natural_vector_size<float>(); }

  /// For a stage over exactly a window, in which each pixel stands alone.
  void schedule_pixels(Stage stage) { stage.vectorize(x, 2 * lanes(), TailStrategy::GuardWithIf); }

  /// The same, where the channels share work.
  void schedule_colours(Func output, Stage stage, int channels = 3) {
    output.output_buffer().dim(2).set_bounds(0, channels);
    stage.reorder(c, x, y).unroll(c);
    schedule_pixels(stage);
  }
};

}  // namespace glow::kernels
