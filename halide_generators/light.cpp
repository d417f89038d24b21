// From the samples of the inputs to a source, in a glow's colour.

#include "kernel.h"

namespace glow::kernels {

/// Adds one term to the source: a colour, graded, thresholded and weighted, times a gain.
class Emit : public Kernel<Emit> {
 public:
  /// 3 or 4 where the first colour is whole pixels of that many channels, and the others are not read. A GPU
  /// takes those in any layout, and puts the images of a batch one below the other.
  GeneratorParam<int> interleaved{"interleaved", 0};
  Input<Buffer<>[3]> colour{"colour"};
  Input<Buffer<float, 2>[3]> weight{"weight"};
  Input<float[3]> gain{"gain"};
  Input<bool> weighted{"weighted"}, shaped{"shaped"}, accumulate{"accumulate"};
  Input<float> scale{"scale"}, offset{"offset"}, ceiling{"ceiling"}, threshold{"threshold"}, knee{"knee"};
  /// The output again, to be added to.
  Input<Buffer<float, 3>> before{"before"};
  Output<Buffer<float, 3>> source{"source"};

  void generate() {
    const int step = interleaved;
    std::vector<Expr> plain;
    std::vector<Expr> bright;
    for (int k = 0; k < 3; ++k) {
      plain.push_back(light_of(step > 0 ? sample_of(colour.at(0), k) : colour[k](x, y)));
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

    for (int k = 1; step > 0 && k < 3; ++k) colour.at(k).dim(0).set_stride(Expr());
    schedule_colours(source, source);
    if (!on_gpu()) passed.compute_at(source, x).vectorize(x, lanes(), TailStrategy::GuardWithIf);
    // Planar pixels are three streams from memory, but these are one, which alone cannot keep a core busy.
    if (step > 0 && !on_gpu()) source.prefetch(colour.at(0), x, x, 12, PrefetchBoundStrategy::NonFaulting);
    source.specialize(!weighted && !shaped && !accumulate);
    source.specialize(!shaped);
  }

 private:
  Expr sample_of(ImageParam pixels, int k) {
    if (!on_gpu()) {
      promise_interleaving(pixels, interleaved);
      return pixels(x, y, k, 0);
    }
    pixels.dim(0).set_stride(Expr());
    const auto top = pixels.dim(1).min();
    const Expr height = max(pixels.dim(1).extent(), 1);
    const Expr row = cast<uint32_t>(y - top);
    return pixels(x, clamp(top + cast<int>(row % cast<uint32_t>(height)), top, pixels.dim(1).max()), k,
                  clamp(cast<int>(row / cast<uint32_t>(height)), 0, pixels.dim(3).max()));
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

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Emit, emit)
HALIDE_REGISTER_GENERATOR(glow::kernels::Grade, grade)
HALIDE_REGISTER_GENERATOR(glow::kernels::Transform, transform)
