// Between the samples that files store and linear light.
#include <numbers>

#include "kernel.h"

namespace glow::kernels {
namespace {

/// A value as an integer file can hold it: NaN is 0, and infinity is `ceiling`.
Expr clipped(const Expr& bits, const Expr& ceiling) {
  return select(bits == infinity_bits(bits), ceiling, min(light_of(bits), ceiling));
}

/// The nearest of `levels` + 1 codes. Dither stays under half a code, so an exact code never changes. It is
/// the R2 low-discrepancy pattern: finer-grained than noise, and the same in every channel and frame.
Expr code_of(const Expr& value, const Expr& levels, const Expr& dither, const Var& x, const Var& y) {
  const Expr phase = cast<uint32_t>(x) * Expr(0xC13FA9A9U) + cast<uint32_t>(y) * Expr(0x91E10DA5U);
  const Expr offset = (cast<float>(cast<int>(phase >> 8)) / (1 << 24) - 0.5F) * select(dither, 0.96F, 0.F);
  return cast<float>(cast<int>(value * levels + offset + 0.5F));
}

}  // namespace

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

    schedule_pixels(output);
  }
};

/// A transfer curve, in either direction. See glow::Curve.
class Transfer : public Kernel<Transfer> {
 public:
  Input<Buffer<uint32_t, 2>> input{"input"};
  Input<bool> decode{"decode"}, cineon{"cineon"};
  Input<float> gamma{"gamma"}, offset{"offset"}, toe{"toe"}, slope{"slope"};
  Output<Buffer<uint32_t, 2>> output{"output"};

  void generate() {
    const Expr v = value_of(input(x, y));
    const auto logarithm = [](const Expr& value) { return log(max(value, 1e-30F)); };
    const Expr from_power =
        select(v <= toe * slope, v / slope, exp(logarithm((v + offset) / (1 + offset)) * gamma));
    const Expr to_power = select(v <= toe, v * slope, (1 + offset) * exp(logarithm(v) / gamma) - offset);

    // Kodak's printing density: in 10-bit codes black is 95, white is 685, and 300 are a factor of ten.
    const float per_code = std::numbers::ln10_v<float> / 300;
    const float black = std::exp((95 - 685) * per_code);
    const Expr from_log = (exp((v * 1023 - 685) * per_code) - black) / (1 - black);
    const Expr to_log = (logarithm(v * (1 - black) + black) / per_code + 685) / 1023;

    const Expr result =
        select(cineon, select(decode, from_log, to_log), select(decode, from_power, to_power));
    output(x, y) = select(is_number(input(x, y)), bits_of(UInt(32), result), input(x, y));

    schedule_pixels(output);
    output.specialize(cineon);
    output.specialize(decode);
  }
};

/// To `levels` + 1 codes, spread over the whole range of the output's type.
class Quantise : public Kernel<Quantise> {
 public:
  Input<Buffer<uint32_t, 2>> input{"input"};
  Input<float> levels{"levels"};
  Input<bool> dither{"dither"};
  Output<Buffer<void, 2>> output{"output"};

  void generate() {
    const Expr code = code_of(clipped(input(x, y), 1.F), levels, dither, x, y);
    output(x, y) = cast(output.type(), cast<int>(code * (cast<float>(output.type().max()) / levels) + 0.5F));

    schedule_pixels(output);
  }
};

/// Multiplies by alpha, or divides by it.
class Associate : public Kernel<Associate> {
 public:
  Input<Buffer<uint32_t, 2>> colour{"colour"}, alpha{"alpha"};
  Input<bool> undo{"undo"};
  Output<Buffer<uint32_t, 2>> output{"output"};

  void generate() {
    const Expr a = light_of(alpha(x, y));
    const Expr v = value_of(colour(x, y));
    const Expr result = select(undo, select(a > 0, v / max(a, 1e-30F), 0.F), v * a);
    output(x, y) = select(is_number(colour(x, y)), bits_of(UInt(32), result), colour(x, y));

    schedule_pixels(output);
    output.specialize(undo);
  }
};

/// Straight colour and alpha that, in a viewer that blends stored values, show `picture` over black wherever
/// there is light that alpha does not account for. Elsewhere they are `straight` and `alpha` as given.
class Uncover : public Kernel<Uncover> {
 public:
  /// Linear and premultiplied, without and with the glow.
  Input<Buffer<uint32_t, 2>[3]> before{"before"}, after{"after"};
  /// Encoded as the file stores them.
  Input<Buffer<uint32_t, 2>[3]> picture{"picture"}, straight{"straight"};
  Input<Buffer<uint32_t, 2>> alpha{"alpha"};
  /// 0 for a float file.
  Input<float> levels{"levels"};
  Input<bool> dither{"dither"}, may_exceed_alpha{"may_exceed_alpha"};
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    const Expr coded = levels > 0;
    const Expr ceiling = select(coded, 1.F, brightest);
    const auto stored = [&](const Expr& value, const Expr& dithered) {
      return select(coded, code_of(value, levels, dithered, x, y) / max(levels, 1.F), value);
    };
    const Expr a = stored(clipped(alpha(x, y), 1.F), Internal::const_false());

    Expr added = 0.F;
    Expr excess = Internal::const_false();
    for (int k = 0; k < 3; ++k) {
      added = max(added, abs(light_of(after[k](x, y)) - light_of(before[k](x, y))));
      excess = excess || light_of(before[k](x, y)) > 1.002F * light_of(alpha(x, y));
    }
    // The two readings of a half-transparent pixel differ, so one fades into the other over the first
    // 8-bit code of glow, and the halo's rim leaves no seam.
    constexpr float first_code = 1 / (255 * 12.92F);
    const Expr share = select(excess && may_exceed_alpha, 1.F, min(added / first_code, 1.F));

    std::vector<Expr> shown;
    std::vector<Expr> kept;
    for (int k = 0; k < 3; ++k) {
      const Expr own = clipped(straight[k](x, y), ceiling);
      shown.push_back(stored(lerp(own * a, clipped(picture[k](x, y), ceiling), share), dither));
      kept.push_back(select(coded, stored(own, dither), value_of(straight[k](x, y))));
    }
    const Expr cover = max(a, min(max(shown[0], shown[1], shown[2]), 1.F));
    for (Expr& channel : shown) channel /= max(cover, 1e-30F);
    shown.push_back(cover);
    kept.push_back(value_of(alpha(x, y)));

    Func pixel("pixel");
    for (int k = 0; k < 4; ++k) shown[k] = select(share > 0 && cover > 0, shown[k], kept[k]);
    pixel(x, y) = Tuple(shown);
    output(x, y, c) = mux(c, pixel(x, y));

    schedule_colours(output, output, 4);
    pixel.compute_at(output, x).vectorize(x, lanes(), TailStrategy::GuardWithIf);
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Convert, convert)
HALIDE_REGISTER_GENERATOR(glow::kernels::Widen, widen)
HALIDE_REGISTER_GENERATOR(glow::kernels::LookUp, look_up)
HALIDE_REGISTER_GENERATOR(glow::kernels::Transfer, transfer)
HALIDE_REGISTER_GENERATOR(glow::kernels::Quantise, quantise)
HALIDE_REGISTER_GENERATOR(glow::kernels::Associate, associate)
HALIDE_REGISTER_GENERATOR(glow::kernels::Uncover, uncover)
