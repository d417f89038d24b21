// Shafts of light: the source is warped to polar coordinates, smeared along the radius, and warped back.
// In a polar image the columns are angles and the rows are radii.

#include <numbers>

#include "kernel.h"

namespace glow::kernels {
namespace {

/// Halide's own is not vectorised. This is good to 2e-8 (Abramowitz and Stegun, 4.4.49).
Expr angle_of(const Expr& along, const Expr& across) {
  constexpr float half_turn = std::numbers::pi_v<float>;
  const Expr slope = min(abs(along), abs(across)) / max(abs(along), abs(across), 1e-20F);
  Expr series = 0.0028662257F;
  for (const float term : {-0.0161657367F, 0.0429096138F, -0.0752896400F, 0.1065626393F, -0.1420889944F,
                           0.1999355085F, -0.3333314528F, 1.F})
    series = series * slope * slope + term;
  const Expr in_quadrant = select(abs(across) > abs(along), half_turn / 2 - series * slope, series * slope);
  return select(along < 0, half_turn - in_quadrant, in_quadrant) * select(across < 0, -1.F, 1.F);
}

/// exp(−amount), for an amount of 0 or more.
Expr fading(const Expr& amount) { return select(amount < 60, fast_exp(-min(amount, 60.F)), 0.F); }

}  // namespace

/// Reads its input between the pixels, at places that a generator derives from those of its output.
template <class Derived>
class Warp : public Kernel<Derived> {
 public:
  GeneratorInput<Buffer<float, 3>> input{"input"};
  /// The centre, in the pixels of the image that is not polar.
  GeneratorInput<float[2]> centre{"centre"};
  /// Of the polar image's first row, and from row to row.
  GeneratorInput<float> first_radius{"first_radius"}, radius_step{"radius_step"};
  GeneratorOutput<Buffer<float, 3>> output{"output"};

 protected:
  using Kernel<Derived>::x, Kernel<Derived>::y, Kernel<Derived>::c;

  /// For a step that later ones use many times.
  Func named(const std::string& name, const Tuple& values) {
    Func& step = steps_.emplace_back(name);
    step(x, y) = values;
    return step;
  }

  /// Bilinear, with black beyond the input. Each channel is multiplied by its `gain`.
  void warp(const Expr& across, const Expr& down, const std::function<Expr(int)>& gain) {
    const Func at = named("at", {across, down});
    const Expr u = at(x, y)[0];
    const Expr v = at(x, y)[1];
    const Func place = named("place", {cast<int>(floor(u)), cast<int>(floor(v)), u - floor(u), v - floor(v)});
    const auto tap = [&](int axis, int side) {
      const Expr wanted = place(x, y)[axis] + side;
      const Expr held = clamp(wanted, input.dim(axis).min(), input.dim(axis).max());
      const Expr share = side == 0 ? 1 - place(x, y)[2 + axis] : Expr(place(x, y)[2 + axis]);
      return std::pair(held, select(held == wanted, share, 0.F));
    };
    std::vector<Expr> colour(3, 0.F);
    for (int k = 0; k < 3; ++k) {
      for (int corner = 0; corner < 4; ++corner) {
        const auto [column, width] = tap(0, corner % 2);
        const auto [row, height] = tap(1, corner / 2);
        colour[k] += input(column, row, k) * (width * height);
      }
      colour[k] = min(colour[k] * gain(k), brightest);
    }
    output(x, y, c) = mux(c, named("pixel", Tuple(colour))(x, y));

    this->schedule_colours(output, output);
    for (Func& step : steps_) {
      this->on_gpu() ? step.compute_at(output, Var("turn"))
                     : step.compute_at(output, x).vectorize(x, this->lanes(), TailStrategy::GuardWithIf);
    }
  }

 private:
  std::vector<Func> steps_;
};

class ToPolar : public Warp<ToPolar> {
 public:
  /// For each angle, the pixels across and down in a radius of 1.
  Input<Buffer<float, 2>> directions{"directions"};
  /// The source fades as exp(−(radius × this)²).
  Input<float> fade{"fade"};

  void generate() {
    const Expr radius = first_radius + y * radius_step;
    warp(centre[0] + radius * directions(x, 0), centre[1] + radius * directions(x, 1),
         [&](int) { return fading(pow(radius * fade, 2)); });
  }
};

/// Divides by the radius, over which a shaft's light has spread.
class FromPolar : public Warp<FromPolar> {
 public:
  /// From an offset in pixels to distances along the polar image's middle angle, and across it. By rows.
  Input<float[4]> turn{"turn"};
  Input<float> middle_column{"middle_column"}, angle_step{"angle_step"};
  /// Past the last row there is no more source, and each channel just goes on fading at this rate.
  Input<float[3]> decay{"decay"};

  void generate() {
    const Func offset = named("offset", {(x - centre[0]) * turn[0] + (y - centre[1]) * turn[1],
                                         (x - centre[0]) * turn[2] + (y - centre[1]) * turn[3]});
    const Expr along = offset(x, y)[0];
    const Expr across = offset(x, y)[1];
    const Func polar =
        named("polar", {max(sqrt(along * along + across * across), 1e-3F), angle_of(along, across)});
    const Expr radius = polar(x, y)[0];
    const Expr held = min(radius, first_radius + input.dim(1).max() * radius_step);
    warp(middle_column + polar(x, y)[1] * (1 / angle_step), (held - first_radius) * (1 / radius_step),
         [&](int k) { return fading((radius - held) * decay[k]) / radius; });
  }
};

/// The recursive filter down the columns: what has come so far fades, and the source adds to it.
class Trail : public Kernel<Trail> {
 public:
  Input<Buffer<float, 3>> input{"input"};
  /// For each channel, the weights of the output above, of the input above, and of the input here.
  Input<Buffer<float, 2>> weights{"weights"};
  /// For each column a gain, which takes hold as the square of `first_hold` + y × `hold_step`, up to 1.
  Input<Buffer<float, 1>> pattern{"pattern"};
  Input<float> first_hold{"first_hold"}, hold_step{"hold_step"};
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    const RDom row(1, input.dim(1).max());
    const RDom again(0, input.dim(1).extent());
    output(x, y, c) = 0.F;
    output(x, row, c) = min(weights(0, c) * output(x, row - 1, c) + weights(1, c) * input(x, row - 1, c) +
                                weights(2, c) * input(x, row, c),
                            brightest);
    output(x, again, c) *= lerp(1.F, pattern(x), min(pow(first_hold + again * hold_step, 2), 1.F));

    output.dim(1).set_bounds(0, input.dim(1).extent());
    schedule_colours(output, output);
    for (const auto& [stage, rows] : {std::pair(0, row), std::pair(1, again)}) {
      Stage update = output.update(stage);
      if (on_gpu()) {
        update.gpu_tile(x, xi, 32, TailStrategy::GuardWithIf).gpu_blocks(c);
      } else {
        update.reorder(x, c, rows).vectorize(x, 2 * lanes(), TailStrategy::GuardWithIf);
      }
    }
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::ToPolar, to_polar)
HALIDE_REGISTER_GENERATOR(glow::kernels::FromPolar, from_polar)
HALIDE_REGISTER_GENERATOR(glow::kernels::Trail, trail)
