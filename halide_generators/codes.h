#pragma once

#include "kernel.h"

namespace glow::kernels {

/// A value as an integer file can hold it: NaN is 0, and infinity is `ceiling`.
inline Expr clipped(const Expr& bits, const Expr& ceiling) {
  return select(bits == infinity_bits(bits), ceiling, min(light_of(bits), ceiling));
}

/// A row's number within its own image, where a batch's images of `height` rows lie one below the other. With
/// a height of 0 there is one image.
inline Expr row_in_image(const Expr& y, const Expr& height) { return select(height > 0, y % height, y); }

/// The nearest of `levels` + 1 codes. Dither stays under half a code, so an exact code never changes. It is
/// the R2 low-discrepancy pattern: finer-grained than noise, and the same in every channel and frame.
inline Expr code_of(const Expr& value, const Expr& levels, const Expr& dither, const Expr& x, const Expr& y) {
  const Expr phase = cast<uint32_t>(x) * Expr(0xC13FA9A9U) + cast<uint32_t>(y) * Expr(0x91E10DA5U);
  const Expr offset = (cast<float>(cast<int>(phase >> 8)) / (1 << 24) - 0.5F) * select(dither, 0.96F, 0.F);
  return cast<float>(cast<int>(value * levels + offset + 0.5F));
}

}  // namespace glow::kernels
