// How far one channel is from its golden one.
#include "kernel.h"

namespace glow::kernels {

class Difference : public Kernel<Difference> {
 public:
  Input<Buffer<uint32_t, 2>> golden{"golden"}, actual{"actual"};
  Input<float> absolute{"absolute"}, relative{"relative"};
  /// The samples are identifiers: equal, or 1 apart.
  Input<bool> exact{"exact"};
  /// The error where it is past both tolerances, else 0. `brightest` where only one side is a number.
  Output<Buffer<float, 2>> failing{"failing"};
  /// For each column: the failures, those of them that are not numbers, the squared errors, the largest
  /// error.
  Output<Buffer<float, 2>> columns{"columns"};
  /// Raised to `failing`.
  Output<Buffer<float, 2>> worst{"worst"};

  void generate() {
    const Expr g = golden(x, y);
    const Expr a = actual(x, y);
    const auto is_nan = [](const Expr& bits) { return magnitude_bits(bits) > infinity_bits(bits); };
    const auto number = [](const Expr& bits) { return value_of(select(is_number(bits), bits, 0)); };
    const Expr both_numbers = is_number(g) && is_number(a);
    const Expr broken = !exact && !both_numbers && g != a && !(is_nan(g) && is_nan(a));
    const Expr error = select(exact || !both_numbers, 0.F, min(abs(number(a) - number(g)), brightest / 2));
    const Expr too_far = error > absolute && error > relative * abs(number(g));
    failing(x, y) = select(broken, brightest, exact && g != a, 1.F, too_far, error, 0.F);

    Func errors("errors");
    errors(x, y) = error;
    const RDom rows(golden.dim(1).min(), golden.dim(1).extent());
    Func totals("totals");
    totals(x) = {0.F, 0.F, 0.F, 0.F};
    totals(x) = {totals(x)[0] + select(failing(x, rows) > 0, 1.F, 0.F),
                 totals(x)[1] + select(failing(x, rows) == brightest, 1.F, 0.F),
                 totals(x)[2] + pow(min(errors(x, rows), 1e16F), 2), max(totals(x)[3], errors(x, rows))};
    columns(x, c) = mux(c, totals(x));
    worst(x, y) = undef<float>();
    worst(x, y) = max(worst(x, y), failing(x, y));

    schedule_pixels(failing);
    schedule_pixels(worst.update());
    schedule_pixels(totals.compute_root());
    schedule_pixels(totals.update().reorder(x, rows));
    schedule_pixels(columns.bound(c, 0, 4).unroll(c));
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Difference, difference)
