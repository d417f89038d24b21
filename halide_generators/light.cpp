// The two ends of the glow: from a file's samples to the source, and from the glow back onto the beauty.
#include "bank.h"

namespace glow::kernels {
namespace {

/// Of three channels, or of one that stands for any. Kernels take whole images, not a view of each channel:
/// NVIDIA's OpenCL crashes on releasing views that partly overlap.
Expr channel_of(const ImageParam& image, const Expr& x, const Expr& y, const Expr& channel) {
  return image(x, y, clamp(channel, image.dim(2).min(), image.dim(2).max()));
}

}  // namespace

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
class Grade : public Kernel<Grade> {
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
class Transform : public Kernel<Transform> {
 public:
  Input<Buffer<float, 3>[3]> colour{"colour"};
  Input<float[9]> matrix{"matrix"};
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    Expr sum = 0.F;
    for (int k = 0; k < 3; ++k)
      sum += clamp(mux(c, {matrix[k], matrix[3 + k], matrix[6 + k]}) * channel_of(colour.at(k), x, y, k),
                   -brightest, brightest);
    output(x, y, c) = sum;

    schedule_colours(output, output);
  }
};

/// Where nothing is added, and for NaN and infinity, the beauty keeps its bits.
class Composite : public Kernel<Composite> {
 public:
  Input<Buffer<void, 2>[3]> beauty{"beauty"};
  /// Still to be filtered down its columns, by a bank of one group of taps.
  Input<Buffer<float, 3>> glow{"glow"};
  Input<Buffer<int32_t, 1>> first{"first"};
  Input<Buffer<float, 2>> weights{"weights"};
  /// The source for `conserve`, the blurred alpha for `alpha_add`.
  Input<Buffer<float, 3>> extra{"extra"};
  Input<float[3]> drain{"drain"};
  /// Multiplies the glow, if `veiled`.
  Input<Buffer<float, 2>[3]> veil{"veil"};
  /// Multiplies what `conserve` takes, if `veiled`.
  Input<Buffer<float, 2>> unprotected{"unprotected"};
  Input<bool> veiled{"veiled"};
  Input<bool> screen{"screen"}, conserve{"conserve"}, alpha_add{"alpha_add"};
  Output<Buffer<void, 3>> result{"result"};

  void generate() {
    result(x, y, c) = mux(c, {blended(0), blended(1), blended(2)});

    result.dim(2).set_bounds(0, 3);
    result.reorder(c, x, y).unroll(c);
    const Expr is_plain = !screen && !conserve && !alpha_add && !veiled;
    if (on_gpu()) schedule_aligned(is_plain);
    schedule_pixels(result);
    if (!on_gpu()) result.specialize(is_plain);
  }

 private:
  Expr blended(int k) {
    const Bank bank{first, weights};
    Expr filtered = 0.F;
    for (int tap = 0; tap < tap_padding; ++tap)
      filtered += bank.weight(y, tap, glow.dim(1)) * glow(x, bank.place(y, tap, glow.dim(1)), k);
    const Expr bits = beauty[k](x, y);
    const Expr b = value_of(bits);
    const Expr g = clamp(filtered * select(veiled, veil[k](x, y), 1.F), 0.F, 3 * brightest);
    const Expr e = channel_of(extra, x, y, k);
    const Expr taken = clamp(b, 0.F, e * drain[k]) * select(veiled, unprotected(x, y), 1.F);
    const Expr added = select(screen, g * clamp(1 - b, 0.F, 1e7F), conserve, g - taken, alpha_add, g * e, g);
    return select(is_number(bits) && added != 0, bits_of(bits.type(), b + added), bits);
  }

  /// Four pixels at a time, where every row allows it.
  void schedule_aligned(Expr applies) {
    const Expr left = result.dim(0).min();
    promise_alignment(glow);
    glow.dim(0).set_min(left);
    result.set_host_alignment(16);
    for (const Expr& count : {result.dim(0).extent(), result.dim(1).stride(), result.dim(2).stride()})
      applies = applies && count % 4 == 0;
    for (int k = 0; k < 3; ++k) {
      beauty.at(k).set_host_alignment(16).dim(0).set_min(left);
      applies = applies && beauty.at(k).dim(1).stride() % 4 == 0;
    }
    Var lane("lane");
    result.specialize(applies)
        .split(x, x, lane, 4)
        .reorder(lane, c)
        .vectorize(lane)
        .gpu_tile(x, y, xi, yi, 32, 4, TailStrategy::GuardWithIf);
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Emit, emit)
HALIDE_REGISTER_GENERATOR(glow::kernels::Grade, grade)
HALIDE_REGISTER_GENERATOR(glow::kernels::Transform, transform)
HALIDE_REGISTER_GENERATOR(glow::kernels::Composite, composite)
