// The pictures that a lens makes of a point of light. All but the ring are centred on 0, 0.
#include <numbers>

#include "kernel.h"

namespace glow::kernels {
namespace {

constexpr float full_turn = 2 * std::numbers::pi_v<float>;

/// 1 at the centre, and 0 with no slope from a `distance` of 1.
Expr fade(const Expr& distance) { return pow(max(1 - pow(distance, 4), 0.F), 2); }

}  // namespace

/// Arms of Gaussian section, whose brightness falls by e five times over their length.
class Star : public Kernel<Star> {
 public:
  /// For each arm the cosine and sine of its direction, on the screen.
  Input<Buffer<float, 2>> arms{"arms"};
  /// Of a pixel on the screen, in the units of `length` and `sigma`.
  Input<float> width{"width"}, height{"height"};
  Input<float> length{"length"}, sigma{"sigma"};
  Output<Buffer<float, 2>> output{"output"};

  void generate() {
    const RDom arm(0, arms.dim(1).extent());
    const Expr along = x * width * arms(0, arm) + y * height * arms(1, arm);
    const Expr across = y * height * arms(0, arm) - x * width * arms(1, arm);
    const Expr z = across / sigma;
    // An arm starts as softly as its sides do, and two opposite ones join without a seam.
    const Expr start = 1 / (1 + exp(clamp(-1.7F * along / sigma, -60.F, 60.F)));
    const Expr arm_light =
        exp(max(-z * z / 2 - 5 * abs(along) / length, -40.F)) * start * fade(along / length);
    output(x, y) = 0.F;
    output(x, y) += select(abs(z) < 6 && along > -12 * sigma, arm_light, 0.F);

    schedule_pixels(output);
    schedule_pixels(output.update());
  }
};

/// An anti-aliased regular polygon with its corners at `radius`, or a disc if it has no sides.
class Pupil : public Kernel<Pupil> {
 public:
  /// For each side the cosine and sine of its normal.
  Input<Buffer<float, 2>> sides{"sides"};
  Input<int> count{"count"};
  Input<float> radius{"radius"};
  Output<Buffer<float, 2>> output{"output"};

  void generate() {
    const RDom side(0, sides.dim(1).extent());
    Func furthest("furthest");
    furthest(x, y) = 0.F;
    furthest(x, y) = max(furthest(x, y), x * sides(0, side) + y * sides(1, side));
    const Expr inside = select(count > 0, radius * cos(full_turn / 2 / max(count, 3)) - furthest(x, y),
                               radius - hypot(cast<float>(x), cast<float>(y)));
    output(x, y) = clamp(inside + 0.5F, 0.F, 1.F);

    schedule_pixels(output);
    furthest.compute_at(output, y);
    schedule_pixels(furthest);
    schedule_pixels(furthest.update());
  }
};

/// The power of a pupil's spectrum, which is its diffraction pattern, around 0, 0.
class Power : public Kernel<Power> {
 public:
  /// Transposed, as transforms leave it, and of a size that is a power of two.
  Input<Buffer<float, 3>> spectrum{"spectrum"};
  Output<Buffer<float, 2>> output{"output"};

  void generate() {
    const Expr last = spectrum.dim(0).max();
    const auto part = [&](int channel) {
      return spectrum(clamp(y & last, 0, last), clamp(x & last, 0, last), channel);
    };
    output(x, y) = part(0) * part(0) + part(1) * part(1);

    output.tile(x, y, xi, yi, 16, 16, TailStrategy::GuardWithIf);
  }
};

/// A diffraction pattern summed over wavelengths, each of which sees it at a scale of its own.
class Diffract : public Kernel<Diffract> {
 public:
  Input<Buffer<float, 2>> pattern{"pattern"};
  /// For each wavelength: samples of the pattern to a pixel in x and in y, then its red, green and blue.
  Input<Buffer<float, 2>> waves{"waves"};
  Input<float> radius_x{"radius_x"}, radius_y{"radius_y"};
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    const RDom wave(0, waves.dim(1).extent());
    const Expr u = x * waves(0, wave);
    const Expr v = y * waves(1, wave);
    const Expr limit = pattern.dim(0).max() - 1;
    const auto at = [&](int du, int dv) {
      return pattern(clamp(cast<int>(floor(u)), -limit, limit) + du,
                     clamp(cast<int>(floor(v)), -limit, limit) + dv);
    };
    const Expr power =
        lerp(lerp(at(0, 0), at(1, 0), u - floor(u)), lerp(at(0, 1), at(1, 1), u - floor(u)), v - floor(v));
    const Expr seen = select(max(abs(u), abs(v)) < limit, power, 0.F);
    Func sum("sum");
    sum(x, y) = {0.F, 0.F, 0.F};
    sum(x, y) = {sum(x, y)[0] + seen * waves(2, wave), sum(x, y)[1] + seen * waves(3, wave),
                 sum(x, y)[2] + seen * waves(4, wave)};
    output(x, y, c) = mux(c, sum(x, y)) * fade(hypot(x / radius_x, y / radius_y));

    schedule_colours(output, output);
    sum.compute_at(output, y);
    schedule_pixels(sum);
    schedule_pixels(sum.update().reorder(x, wave));
  }
};

/// Multiplies each channel by a ring of Gaussian section.
class Annulus : public Kernel<Annulus> {
 public:
  Input<Buffer<float, 3>> input{"input"};
  /// In pixels, and the size of a pixel in sigmas of the section.
  Input<float[2]> centre{"centre"}, pixel{"pixel"};
  Input<float[3]> radius{"radius"}, gain{"gain"};
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    const Expr distance = hypot((x - centre[0]) * pixel[0], (y - centre[1]) * pixel[1]);
    const Expr z = min(abs(distance - mux(c, {radius[0], radius[1], radius[2]})), 8.F);
    output(x, y, c) =
        input(x, y, c) * mux(c, {gain[0], gain[1], gain[2]}) * select(z < 8, fast_exp(-z * z / 2), 0.F);

    schedule_colours(output, output);
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Star, star)
HALIDE_REGISTER_GENERATOR(glow::kernels::Pupil, pupil)
HALIDE_REGISTER_GENERATOR(glow::kernels::Power, power)
HALIDE_REGISTER_GENERATOR(glow::kernels::Diffract, diffract)
HALIDE_REGISTER_GENERATOR(glow::kernels::Annulus, annulus)
