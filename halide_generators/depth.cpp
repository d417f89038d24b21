// Light by its distance from the camera.

#include "image/depth.h"

#include <numbers>

#include "kernel.h"

namespace glow::kernels {

/// The depth of each pixel's light. Depth is not anti-aliased, so at a light's edge it may be that of what
/// lies behind the light, or in front. So it is taken from the brightest pixel nearby, or the nearest of
/// those.
class LightDepth : public Kernel<LightDepth> {
 public:
  Input<Buffer<float, 3>> light{"light"};
  /// Finite, and 0 where it is unknown.
  Input<Buffer<float, 2>> distance{"distance"};
  Output<Buffer<float, 2>> output{"output"};

  void generate() {
    Func sample("sample");
    const Expr column = clamp(likely(x), light.dim(0).min(), light.dim(0).max());
    const Expr row = clamp(y, light.dim(1).min(), light.dim(1).max());
    sample(x, y) = Tuple(max(light(column, row, 0), light(column, row, 1), light(column, row, 2)),
                         select(distance(column, row) > 0, distance(column, row), brightest));
    const auto best = [](const std::function<Tuple(int)>& at) {
      Tuple found = at(-depth::reach);
      for (int offset = 1 - depth::reach; offset <= depth::reach; ++offset) {
        const Tuple next = at(offset);
        found = Tuple(max(found[0], next[0]), select(next[0] > found[0], next[1], next[0] < found[0],
                                                     found[1], min(found[1], next[1])));
      }
      return found;
    };
    Func across("across");
    across(x, y) = best([&](int offset) { return sample(x + offset, y); });
    output(x, y) = best([&](int offset) { return across(x, y + offset); })[1];

    schedule_pixels(output);
    if (on_gpu()) return;
    across.store_root().compute_at(output, y).vectorize(x, lanes(), TailStrategy::RoundUp);
    sample.compute_at(across, y).vectorize(x, lanes(), TailStrategy::RoundUp);
  }
};

/// Multiplies any number of channels by a fade with depth, and by a share that depends on it.
class ByDepth : public Kernel<ByDepth> {
 public:
  Input<Buffer<float, 3>> light{"light"};
  Input<Buffer<float, 2>> distance{"distance"};
  Input<bool> fades{"fades"};
  Input<float> gone_at{"gone_at"}, fade_length{"fade_length"};
  /// At each doubling of `unit`, and linear between them.
  Input<float[depth::steps]> shares{"shares"};
  Input<float> log_of_unit{"log_of_unit"};
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    const Expr step = (fast_log(max(distance(x, y), 1e-20F)) - log_of_unit) *
                      (1 / std::numbers::ln2_v<float>)-depth::nearest_step;
    Expr share = shares[0];
    for (int k = 1; k < depth::steps; ++k)
      share += (shares[k] - shares[k - 1]) * clamp(step - (k - 1), 0.F, 1.F);
    Func weight("weight");
    weight(x, y) =
        max(share, 0.F) * select(fades, clamp(gone_at - distance(x, y), 0.F, fade_length) / fade_length, 1.F);
    output(x, y, c) = light(x, y, c) * weight(x, y);

    output.reorder(x, c, y);
    if (on_gpu()) {
      schedule_threads(output.reorder(c, x, y));
    } else {
      schedule_pixels(output);
      schedule_pixels(weight.compute_at(output, y));
    }
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::LightDepth, light_depth)
HALIDE_REGISTER_GENERATOR(glow::kernels::ByDepth, by_depth)
