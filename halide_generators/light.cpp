// The two ends of the glow: from a file's samples to the source, and from the glow back onto the beauty.
#include "kernel.h"

namespace glow::kernels {

/// Adds one term to the source: a colour, graded, thresholded and weighted, times a gain.
class Emit : public Kernel<Emit> {
 public:
  Input<Buffer<void, 2>[3]> colour{"colour"};
  Input<Buffer<float, 2>[3]> weight{"weight"};
  Input<float[3]> gain{"gain"};
  Input<bool> weighted{"weighted"}, shaped{"shaped"}, accumulate{"accumulate"};
  Input<float> scale{"scale"}, offset{"offset"}, ceiling{"ceiling"}, threshold{"threshold"}, knee{"knee"};
  /// The output again, to be added to.
  Input<Buffer<float, 3>> before{"before"};
  Output<Buffer<float, 3>> source{"source"};

  void generate() {
    std::vector<Expr> plain;
    std::vector<Expr> bright;
    for (int k = 0; k < 3; ++k) {
      plain.push_back(light_of(colour[k](x, y)));
      bright.push_back(graded(plain[k], scale, offset, ceiling));
    }
    const Expr peak = max(bright[0], bright[1], bright[2]);
    const Expr soft = clamp(peak - threshold + knee, 0.F, 2 * knee);
    Func passed("passed");
    passed(x, y) = max(peak - threshold, soft * (soft / max(4 * knee, 1e-30F))) / max(peak, 1e-30F);

    std::vector<Expr> term;
    for (int k = 0; k < 3; ++k) {
      const Expr light = select(shaped, bright[k] * passed(x, y), plain[k]);
      term.push_back(
          min(select(weighted, min(light * weight[k](x, y), brightest), light) * gain[k], brightest));
    }
    source(x, y, c) = select(accumulate, before(x, y, c), 0.F) + mux(c, term);

    schedule_colours(source, source);
    if (!on_gpu()) passed.compute_at(source, x).vectorize(x, lanes(), TailStrategy::GuardWithIf);
    source.specialize(!weighted && !shaped && !accumulate);
    source.specialize(!shaped);
  }
};

/// Grades the whole source, then scales down pixels brighter than `limit`.
class Shape : public Kernel<Shape> {
 public:
  Input<Buffer<float, 3>> input{"input"};
  Input<float> scale{"scale"}, offset{"offset"}, ceiling{"ceiling"}, limit{"limit"};
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    Func light("light");
    light(x, y, c) = graded(input(x, y, c), scale, offset, ceiling);
    output(x, y, c) = light(x, y, c) * (limit / max(light(x, y, 0), light(x, y, 1), light(x, y, 2), limit));

    schedule_colours(output, output);
  }
};

/// A 3 × 3 colour matrix, by rows.
class Mix : public Kernel<Mix> {
 public:
  Input<Buffer<float, 2>[3]> colour{"colour"};
  Input<float[9]> matrix{"matrix"};
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    Expr sum = 0.F;
    for (int k = 0; k < 3; ++k)
      sum +=
          clamp(mux(c, {matrix[k], matrix[3 + k], matrix[6 + k]}) * colour[k](x, y), -brightest, brightest);
    output(x, y, c) = sum;

    schedule_colours(output, output);
  }
};

/// One channel of the result. Where nothing is added, and for NaN and infinity, the beauty keeps its bits.
class Composite : public Kernel<Composite> {
 public:
  Input<Buffer<void, 2>> beauty{"beauty"};
  Input<Buffer<float, 2>> glow{"glow"};
  /// The source for `conserve`, the blurred alpha for `alpha_add`.
  Input<Buffer<float, 2>> extra{"extra"};
  Input<float> extra_gain{"extra_gain"};
  /// Multiplies the glow, if `veiled`.
  Input<Buffer<float, 2>> veil{"veil"};
  Input<bool> veiled{"veiled"};
  Input<bool> screen{"screen"}, conserve{"conserve"}, alpha_add{"alpha_add"};
  Output<Buffer<void, 2>> result{"result"};

  void generate() {
    const Expr bits = beauty(x, y);
    const Expr b = value_of(bits);
    const Expr g = clamp(glow(x, y) * select(veiled, veil(x, y), 1.F), 0.F, 3 * brightest);
    const Expr e = extra(x, y) * extra_gain;
    const Expr added =
        select(screen, g * clamp(1 - b, 0.F, 1e7F), conserve, g - clamp(b, 0.F, e), alpha_add, g * e, g);
    result(x, y) = select(is_number(bits) && added != 0, bits_of(bits.type(), b + added), bits);

    schedule_pixels(result);
    result.specialize(!screen && !conserve && !alpha_add && !veiled);
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Emit, emit)
HALIDE_REGISTER_GENERATOR(glow::kernels::Shape, shape)
HALIDE_REGISTER_GENERATOR(glow::kernels::Mix, mix)
HALIDE_REGISTER_GENERATOR(glow::kernels::Composite, composite)
