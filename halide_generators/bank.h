#pragma once

#include "kernel.h"

namespace glow::kernels {

/// The tables of a glow::FilterBank, among a generator's inputs.
struct Bank {
  ImageParam first;
  ImageParam weights;

  /// All of them, which must be a multiple of `group`.
  RDom taps(int group) const { return {0, weights.dim(1).extent() / group * group, "tap"}; }

  /// The input under one of an output's taps, or the nearest of `inputs`.
  Expr place(const Expr& output, const Expr& tap, const Internal::Dimension& inputs) const {
    return clamp(first(output) + tap, inputs.min(), inputs.max());
  }

  /// There is black beyond `inputs`, so a strip gives just its own share of the result.
  Expr weight(const Expr& output, const Expr& tap, const Internal::Dimension& inputs) const {
    return weights(output, tap) * cast<float>(place(output, tap, inputs) == first(output) + tap);
  }
};

}  // namespace glow::kernels
