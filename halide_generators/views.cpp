// Tone mappings, from the light of a scene to the linear Rec. 709 light of a display.

#include <array>
#include <cmath>
#include <numbers>

#include "kernel.h"

namespace glow::kernels {
namespace {

using Colour = std::array<Expr, 3>;

Expr lowest(const Colour& colour) { return min(colour[0], colour[1], colour[2]); }
Expr highest(const Colour& colour) { return max(colour[0], colour[1], colour[2]); }

/// `matrix` has nine numbers, by rows.
Colour times(const auto& matrix, const Colour& colour) {
  const auto row = [&](int r) {
    return matrix[3 * r] * colour[0] + matrix[3 * r + 1] * colour[1] + matrix[3 * r + 2] * colour[2];
  };
  return {row(0), row(1), row(2)};
}

}  // namespace

/// What the views share: the way into the primaries that each works in, and the schedule.
template <class Derived>
class ToneMapping : public Kernel<Derived> {
 public:
  GeneratorInput<Buffer<uint32_t, 2>[3]> colour{"colour"};
  GeneratorInput<float[9]> matrix{"matrix"};
  GeneratorOutput<Buffer<float, 3>> output{"output"};

 protected:
  using Kernel<Derived>::x, Kernel<Derived>::y, Kernel<Derived>::c;

  /// NaN is black, and infinity is far above white.
  Colour scene() {
    constexpr float far_above_white = 1e9F;
    const auto channel = [&](int k) {
      const Expr bits = colour[k](x, y);
      return select(is_number(bits), clamp(value_of(bits), -far_above_white, far_above_white),
                    bits == infinity_bits(bits), far_above_white, 0.F);
    };
    const Colour light = times(matrix, {channel(0), channel(1), channel(2)});
    return {max(light[0], 0.F), max(light[1], 0.F), max(light[2], 0.F)};
  }

  void show(const Colour& display) {
    Func pixel("pixel");
    pixel(x, y) = Tuple(display[0], display[1], display[2]);
    output(x, y, c) = clamp(mux(c, pixel(x, y)), 0.F, 1.F);

    this->schedule_colours(output, output);
    if (!this->on_gpu())
      pixel.compute_at(output, x).vectorize(x, 2 * this->lanes(), TailStrategy::GuardWithIf);
  }
};

/// AgX, by Troy Sobotka, with the numbers of Eary Chow's version for Blender. It starts from inset primaries.
class Agx : public ToneMapping<Agx> {
 public:
  Input<float[9]> outset{"outset"};

  void generate() {
    const Colour before = scene();
    const Colour after{sigmoid(before[0]), sigmoid(before[1]), sigmoid(before[2])};
    // A curve on each channel moves the middle one, and so the hue. Only 40% of that move is kept.
    const Expr stretch = (highest(after) - lowest(after)) / max(highest(before) - lowest(before), 1e-20F);
    const auto channel = [&](int k) {
      return 0.4F * after.at(k) + 0.6F * (lowest(after) + (before.at(k) - lowest(before)) * stretch);
    };
    show(times(outset, {channel(0), channel(1), channel(2)}));
  }

 private:
  /// From 10 stops below middle grey to 6.5 above, with a slope of 2.4 there, for a display of gamma 2.4.
  static Expr sigmoid(const Expr& light) {
    constexpr float grey = 0.18F;
    constexpr float per_stop = 2.4F / 16.5F;
    const float pivot = std::pow(grey, 1 / 2.4F);
    const auto bend_for = [](float stops, float rise) {
      return std::pow(rise, -1.5F) - std::pow(stops * per_stop, -1.5F);
    };
    const Expr line = fast_log(max(light * (1 / grey), 0x1p-10F)) * (per_stop / std::numbers::ln2_v<float>);
    const Expr bend = select(line < 0, bend_for(10, pivot), bend_for(6.5F, 1 - pivot));
    const Expr signal = pivot + line * power(1 + bend * abs(line) * sqrt(abs(line)), -1 / 1.5F);
    return select(signal > 1e-4F, power(max(signal, 1e-4F), 2.4F), 0.F);
  }

  static Expr power(const Expr& value, float exponent) { return fast_exp(fast_log(value) * exponent); }
};

/// Khronos PBR Neutral, which works in Rec. 709.
class Neutral : public ToneMapping<Neutral> {
 public:
  void generate() {
    constexpr float fresnel = 0.04F;
    constexpr float knee = 0.8F - fresnel;
    const Colour light = scene();
    const Expr darkest = min(lowest(light), 2 * fresnel);
    const Expr reflection = darkest - darkest * darkest * (1 / (4 * fresnel));
    const Expr peak = max(highest(light) - reflection, knee);
    const Expr new_peak = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    const Expr purity = 1 / (0.15F * (peak - new_peak) + 1);
    const auto channel = [&](int k) {
      return (light.at(k) - reflection) * (new_peak / peak * purity) + new_peak * (1 - purity);
    };
    show({channel(0), channel(1), channel(2)});
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Agx, agx)
HALIDE_REGISTER_GENERATOR(glow::kernels::Neutral, neutral)
