// Reads a colour transform that has been baked into a table. See glow::BakedTransform.

#include "image/lattice.h"

#include <cmath>
#include <numbers>

#include "kernel.h"

namespace glow::kernels {

using lattice::points;

/// Finds each pixel's cube of the table, by the index of its lowest corner, and its place within that. The
/// index is −1 for a colour beyond the table.
class Locate : public Kernel<Locate> {
 public:
  Input<Buffer<uint32_t, 2>[3]> colour{"colour"};
  /// The index, and then the place along red, green and blue, packed as a point's colour is.
  Output<Buffer<int32_t, 3>> places{"places"};

  void generate() {
    const float limit = (std::exp2((points - 1.01F) / lattice::points_a_stop) - 1) * lattice::toe;
    const float steps = lattice::points_a_stop / std::numbers::ln2_v<float> * (lattice::top_code + 1);
    Expr cube = 0;
    Expr within = 0;
    Expr is_inside = Internal::const_true();
    for (int k = 0; k < 3; ++k) {
      const Expr light = min(light_of(colour[k](x, y)), limit);
      const Expr place = cast<int>(fast_log(light * (1 / lattice::toe) + 1) * steps + 0.5F);
      // As bits, NaN and every negative number are above the limit too.
      is_inside = is_inside && colour[k](x, y) < reinterpret<uint32_t>(Expr(limit));
      cube = cube * points + (place >> lattice::channel_bits);
      within = within | (place & lattice::top_code) << k * lattice::channel_bits;
    }
    Func pixel("pixel");
    pixel(x, y) = Tuple(select(is_inside, cube, -1), within);
    places(x, y, c) = mux(c, pixel(x, y));

    schedule_colours(places, places, 2);
    pixel.compute_at(places, x).vectorize(x, 2 * lanes(), TailStrategy::GuardWithIf);
  }
};

/// Tetrahedral interpolation: from a cube's lowest corner to its highest, first along the axis where the
/// pixel is furthest. Grey then depends only on grey.
class Interpolate : public Kernel<Interpolate> {
 public:
  Input<Buffer<int32_t, 3>> places{"places"};
  Input<Buffer<int32_t, 1>> table{"table"};
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    constexpr int diagonal = points * points + points + 1;
    const Expr red = unpacked(places(x, y, 1), 0);
    const Expr green = unpacked(places(x, y, 1), 1);
    const Expr blue = unpacked(places(x, y, 1), 2);
    const Expr most = max(red, green, blue);
    const Expr least = min(red, green, blue);
    const Expr middle = red + green + blue - most - least;
    const Expr first_step = select(red == most, points * points, green == most, points, 1);
    const Expr last_step = select(blue == least, 1, green == least, points, points * points);
    const Expr corner = clamp(places(x, y, 0), 0, points * points * points - 1 - diagonal);
    Func corners("corners");
    corners(x, y) = Tuple(table(corner), table(corner + first_step), table(corner + diagonal - last_step),
                          table(corner + diagonal));

    constexpr int whole = lattice::top_code + 1;
    const auto at = [&](int i) { return unpacked(corners(x, y)[i], c); };
    const Expr sum =
        at(0) * (whole - most) + at(1) * (most - middle) + at(2) * (middle - least) + at(3) * least;
    output(x, y, c) = cast<float>(sum) * (1.F / whole / lattice::top_code);

    schedule_colours(output, output);
    corners.compute_at(output, x).vectorize(x, lanes(), TailStrategy::GuardWithIf);
  }

 private:
  static Expr unpacked(const Expr& word, const Expr& channel) {
    return word >> channel * lattice::channel_bits & lattice::top_code;
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Locate, locate)
HALIDE_REGISTER_GENERATOR(glow::kernels::Interpolate, interpolate)
