// Transfer curves, between stored values and linear light. See glow::Curve.
#include <numbers>

#include "kernel.h"

namespace glow::kernels {
namespace {

Expr logarithm(const Expr& value) { return log(max(value, 1e-30F)); }
Expr power(const Expr& value, const Expr& exponent) { return exp(logarithm(value) * exponent); }

/// Kodak's printing density: in 10-bit codes black is 95, white is 685, and 300 are a factor of ten.
Expr cineon(const Expr& v, const Expr& decode) {
  const float per_code = std::numbers::ln10_v<float> / 300;
  const float black = std::exp((95 - 685) * per_code);
  return select(decode, (exp((v * 1023 - 685) * per_code) - black) / (1 - black),
                (logarithm(v * (1 - black) + black) / per_code + 685) / 1023);
}

/// SMPTE ST 2084. The standard raises a ratio near 1 to the 79th power, which floats cannot do to 16 bits. So
/// this works with the ratio's distance from 1, through series for exp and log.
Expr pq(const Expr& v, const Expr& decode) {
  constexpr float m1 = 2610.F / 16384;
  constexpr float m2 = 2523.F / 32;
  constexpr float c3 = 2392.F / 128;
  constexpr float darkest = 1 - 3424.F / 4096;
  constexpr float peak = 10'000.F / 203;
  const Expr t = clamp(logarithm(v) / m2, -0.25F, 0.008F);
  const Expr below = -t * (1 + t / 2 * (1 + t / 3 * (1 + t / 4 * (1 + t / 5 * (1 + t / 6)))));
  const Expr light =
      select(below < darkest, peak * power((darkest - below) / (darkest + c3 * below), 1 / m1), 0.F);

  const Expr y = power(v / peak, m1);
  const Expr distance = darkest * (1 - y) / (1 + c3 * y);
  const Expr z = distance / (2 - distance);
  return select(decode, light, exp(-2 * m2 * z * (1 + z * z * (1.F / 3 + z * z * (1.F / 5 + z * z / 7)))));
}

/// ITU-R BT.2100's hybrid log-gamma, to the light of the scene.
Expr hlg(const Expr& v, const Expr& decode) {
  constexpr float a = 0.17883277F;
  constexpr float b = 1 - 4 * a;
  const float c = 0.5F - a * std::log(4 * a);
  const float white = (std::exp((0.75F - c) / a) + b) / 12;
  const Expr scene = v * white;
  return select(decode, select(v <= 0.5F, v * max(v, 0.F) / 3, (exp((v - c) / a) + b) / 12) / white,
                select(scene <= 1.F / 12, sqrt(max(3 * scene, 0.F)), a * logarithm(12 * scene - b) + c));
}

}  // namespace

/// Any curve with a formula, in either direction.
class Transfer : public Kernel<Transfer> {
 public:
  Input<Buffer<uint32_t, 2>> input{"input"};
  Input<bool> decode{"decode"}, is_cineon{"is_cineon"}, is_pq{"is_pq"}, is_hlg{"is_hlg"};
  Input<float> gamma{"gamma"}, offset{"offset"}, toe{"toe"}, slope{"slope"}, low{"low"}, high{"high"};
  Output<Buffer<uint32_t, 2>> output{"output"};

  void generate() {
    const Expr given = value_of(input(x, y));
    const Expr v = select(decode, (given - low) * (1 / (high - low)), given);
    const Expr from_power = select(v <= toe * slope, v / slope, power((v + offset) / (1 + offset), gamma));
    const Expr to_power = select(v <= toe, v * slope, (1 + offset) * power(v, 1 / gamma) - offset);
    const Expr result = select(is_cineon, cineon(v, decode), is_pq, pq(v, decode), is_hlg, hlg(v, decode),
                               decode, from_power, to_power);
    output(x, y) =
        select(is_number(input(x, y)), bits_of(UInt(32), select(decode, result, low + result * (high - low))),
               input(x, y));

    // Each sample is a long chain of steps that wait for each other, so a CPU takes more side by side.
    schedule_pixels(output, 4);
    for (const Expr& condition : {Expr(is_cineon), Expr(is_pq), Expr(is_hlg), Expr(decode)})
      output.specialize(condition);
  }
};

/// A curve of straight lines between 1,025 rising samples, whose first and last lines go on outwards.
class Tabulated : public Kernel<Tabulated> {
 public:
  Input<Buffer<uint32_t, 2>> input{"input"};
  Input<bool> decode{"decode"};
  Input<Buffer<float, 1>> samples{"samples"};
  Output<Buffer<uint32_t, 2>> output{"output"};

  void generate() {
    constexpr int lines = 1024;
    const Expr v = select(is_number(input(x, y)), clamp(value_of(input(x, y)), -1e6F, 1e6F), 0.F);
    Expr found = 0;
    for (int step = lines / 2; step > 0; step /= 2)
      found = select(samples(found + step) <= v, found + step, found);
    const Expr line = clamp(select(decode, cast<int>(v * lines), found), 0, lines - 1);
    const Expr rise = samples(line + 1) - samples(line);
    const Expr result = select(decode, samples(line) + (v * lines - line) * rise,
                               (line + (v - samples(line)) / rise) / lines);
    output(x, y) = select(is_number(input(x, y)), bits_of(UInt(32), result), input(x, y));

    schedule_pixels(output);
    output.specialize(decode);
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Transfer, transfer)
HALIDE_REGISTER_GENERATOR(glow::kernels::Tabulated, tabulated)
