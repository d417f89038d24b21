// Convolution by Fourier transform. Images here have two channels, real and imaginary, and are transformed
// down their columns, so that a vector is always neighbouring columns and never needs a shuffle.
#include <complex>
#include <numbers>

#include "kernel.h"

namespace glow::kernels {
namespace {

struct Complex {
  Expr re;
  Expr im;
};

Complex operator+(const Complex& a, const Complex& b) { return {a.re + b.re, a.im + b.im}; }
Complex operator-(const Complex& a, const Complex& b) { return {a.re - b.re, a.im - b.im}; }
Complex operator*(const Complex& a, const Complex& b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// exp(−2πi k / n), with its zeros exact so that their products fold away.
Complex root(size_t k, size_t n) {
  const auto value = std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(n));
  const auto exact = [](double part) { return Expr(std::abs(part) < 1e-9 ? 0.F : static_cast<float>(part)); };
  return {exact(value.real()), exact(value.imag())};
}

/// A small discrete Fourier transform, written out.
std::vector<Complex> transform(const std::vector<Complex>& v) {  // NOLINT(misc-no-recursion)
  const size_t n = v.size();
  std::vector<Complex> result(n, v[0]);
  if (n % 2 == 0) {
    std::array<std::vector<Complex>, 2> halves;
    for (size_t i = 0; i < n; ++i) halves[i % 2].push_back(v[i]);
    const auto even = transform(halves[0]);
    const auto odd = transform(halves[1]);
    for (size_t k = 0; k < n / 2; ++k) {
      result[k] = even[k] + odd[k] * root(k, n);
      result[k + n / 2] = even[k] - odd[k] * root(k, n);
    }
    return result;
  }
  // Inputs t and n − t meet conjugate roots, and so do outputs k and n − k.
  for (size_t k = 0; k <= n / 2; ++k) {
    Complex cosines = v[0];
    Complex sines{0.F, 0.F};
    for (size_t t = 1; t <= n / 2; ++t) {
      cosines = cosines + (v[t] + v[n - t]) * Complex{root(k * t, n).re, 0.F};
      sines = sines + (v[t] - v[n - t]) * Complex{0.F, root(k * t, n).im};
    }
    result[(n - k) % n] = cosines - sines;
    result[k] = cosines + sines;
  }
  return result;
}

}  // namespace

/// One pass of a Stockham transform: it merges `radix` transforms, of as many points as k runs over, into
/// one.
class Butterfly : public Kernel<Butterfly> {
 public:
  GeneratorParam<int> radix{"radix", 4};
  /// By column, k, group, leg and channel.
  Input<Buffer<float, 5>> input{"input"};
  /// The roots of unity of the whole transform.
  Input<Buffer<float, 2>> roots{"roots"};
  /// By column, k, leg, group and channel.
  Output<Buffer<float, 5>> output{"output"};

  void generate() {
    Var k("k");
    Var group("group");
    Var leg("leg");
    std::vector<Complex> legs{{input(x, k, group, 0, 0), input(x, k, group, 0, 1)}};
    for (int t = 1; t < radix; ++t) {
      const Expr turn = unsafe_promise_clamped(t * k * output.dim(3).extent(), 0, roots.dim(1).max());
      legs.push_back(Complex{input(x, k, group, t, 0), input(x, k, group, t, 1)} *
                     Complex{roots(0, turn), roots(1, turn)});
    }
    std::vector<Expr> parts;
    for (const Complex& value : transform(legs)) parts.insert(parts.end(), {value.re, value.im});
    Func merged("merged");
    merged(x, k, group) = Tuple(parts);
    output(x, k, leg, group, c) = mux(2 * leg + c, merged(x, k, group));

    output.bound(c, 0, 2).bound(leg, 0, radix).reorder(c, leg, x, k, group).unroll(c).unroll(leg);
    if (on_gpu()) {
      output.gpu_tile(x, xi, 128, TailStrategy::GuardWithIf).gpu_blocks(k, group);
      merged.compute_at(output, xi);
    } else {
      output.vectorize(x, lanes(), TailStrategy::RoundUp);
      merged.compute_at(output, x).vectorize(x);
    }
  }
};

/// Any samples of a plane, by row and by column and channel. A place outside the plane gives 0.
class Gather : public Kernel<Gather> {
 public:
  Input<Buffer<float, 2>> input{"input"};
  Input<Buffer<int32_t, 2>> columns{"columns"};
  Input<Buffer<int32_t, 1>> rows{"rows"};
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    const Expr column = clamp(columns(x, c), input.dim(0).min(), input.dim(0).max());
    const Expr row = clamp(rows(y), input.dim(1).min(), input.dim(1).max());
    output(x, y, c) = select(column == columns(x, c) && row == rows(y), input(column, row), 0.F);

    schedule_columns(output);
  }
};

class Transpose : public Kernel<Transpose> {
 public:
  Input<Buffer<float, 3>> input{"input"};
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    Func block("block");
    block(x, y, c) = input(x, y, c);
    output(x, y, c) = block(y, x, c);

    if (on_gpu()) {
      output.gpu_tile(x, y, xi, yi, 16, 16, TailStrategy::GuardWithIf).gpu_blocks(c);
      return;
    }
    output.tile(x, y, xi, yi, 8, 8, TailStrategy::RoundUp).vectorize(xi).unroll(yi).reorder(xi, yi, y, c, x);
    block.compute_at(output, y).vectorize(x).unroll(y);
    block.in().compute_at(output, y).reorder_storage(y, x, c).vectorize(y).unroll(x);
  }
};

/// The product of two spectra, with its real and imaginary parts exchanged. A forward transform of that is
/// the inverse transform of the product, again exchanged.
class Product : public Kernel<Product> {
 public:
  Input<Buffer<float, 3>> a{"a"}, b{"b"};
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    const Complex product = Complex{a(x, y, 0), a(x, y, 1)} * Complex{b(x, y, 0), b(x, y, 1)};
    output(x, y, c) = select(c == 0, product.im, product.re);

    schedule_columns(output);
  }
};

/// Copies a window out of the real or the imaginary part of a transform. Light is never negative, so
/// rounding errors below 0 become 0.
class Extract : public Kernel<Extract> {
 public:
  Input<Buffer<float, 3>> input{"input"};
  Input<int> dx{"dx"}, dy{"dy"}, channel{"channel"};
  Input<float> gain{"gain"};
  Output<Buffer<float, 2>> output{"output"};

  void generate() {
    output(x, y) = clamp(input(x + dx, y + dy, channel) * gain, 0.F, 1e36F);

    schedule_pixels(output);
  }
};

/// The tiles of a plane that `tiers` puts in the `wanted` one, and black elsewhere.
class Tier : public Kernel<Tier> {
 public:
  Input<Buffer<float, 2>> input{"input"};
  Input<Buffer<float, 2>> tiers{"tiers"};
  Input<int> tile{"tile"};
  Input<float> wanted{"wanted"};
  Output<Buffer<float, 2>> output{"output"};

  void generate() {
    const auto place = [&](const Var& along, int d) {
      return clamp((along - input.dim(d).min()) / tile, 0, tiers.dim(d).max());
    };
    output(x, y) = select(tiers(place(x, 0), place(y, 1)) == wanted, input(x, y), 0.F);

    schedule_pixels(output);
  }
};

/// A transform's rounding errors leave faint copies of a bright light, about 1e-7 of it, where there should
/// be black. This fades out whatever is that faint. The output may be the input.
class FadeNoise : public Kernel<FadeNoise> {
 public:
  Input<Buffer<float, 2>> input{"input"};
  Output<Buffer<float, 2>> light{"light"};

  void generate() {
    const RDom rows(light.dim(1).min(), light.dim(1).extent());
    const RDom across(light.dim(0).min(), light.dim(0).extent());
    Func columns("columns");
    Func noise("noise");
    columns(x) = 0.F;
    columns(x) = max(columns(x), input(x, rows));
    noise() = 0.F;
    noise() = max(noise(), 2e-7F * columns(across));
    light(x, y) = clamp(2 * (input(x, y) - noise()), 0.F, input(x, y));

    schedule_pixels(light);
    schedule_column_totals(columns, rows);
    noise.compute_root();
    if (on_gpu()) noise.gpu_single_thread().update().gpu_single_thread();
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Butterfly, butterfly)
HALIDE_REGISTER_GENERATOR(glow::kernels::Gather, gather)
HALIDE_REGISTER_GENERATOR(glow::kernels::Transpose, transpose)
HALIDE_REGISTER_GENERATOR(glow::kernels::Product, product)
HALIDE_REGISTER_GENERATOR(glow::kernels::Extract, extract)
HALIDE_REGISTER_GENERATOR(glow::kernels::FadeNoise, fade_noise)
HALIDE_REGISTER_GENERATOR(glow::kernels::Tier, tier)
