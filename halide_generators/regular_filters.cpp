// Resample, for banks so regular that a CPU can load whole vectors. Each kernel keeps its rows
// on the stack, where their memory serves for the next row too.
#include "filter.h"

namespace glow::kernels {
namespace {

/// With black or its edge pixels to the left and right.
Func extended(const ImageParam& image, const Expr& repeat_edge, int lanes) {
  const Var x("x");
  const Var y("y");
  const Var c("c");
  const Expr first = image.dim(0).min();
  const Expr last = image.dim(0).max();
  const RDom inside(first, image.dim(0).extent(), "inside");
  Func row("extended");
  // Filled and then overwritten, because a clamp would load the vectors at both ends a sample at a time.
  row(x, y, c) = select(x < first, image(first, y, c), image(last, y, c)) * cast<float>(repeat_edge);
  row(inside, y, c) = image(inside, y, c);
  row.store_in(MemoryType::Stack).vectorize(x, lanes, TailStrategy::RoundUp);
  row.update().vectorize(inside, lanes, TailStrategy::GuardWithIf);
  return row;
}

}  // namespace

/// For a bank whose first tap is always `lead` pixels left of the output.
class Slide : public Filter<Slide> {
 public:
  Input<int> lead{"lead"};
  Input<Buffer<float, 2>> weights{"weights"};

  void generate() {
    const RDom tap(0, weights.dim(1).extent(), "tap");
    Func row = extended(input, Internal::const_false(), lanes());
    Func sum("sum");
    sum(x, y, c) += weights(x, tap) * row(x + tap - lead, min(y, before.dim(1).max()), c);
    write(sum(x, y, c));

    // Several rows share each load of the weights, with as many sums as there are registers for.
    constexpr int rows = 4;
    const int vectors = lanes() == 16 ? 4 : 2;
    output.split(x, x, xi, vectors * lanes(), TailStrategy::RoundUp)
        .split(y, y, yi, rows, TailStrategy::GuardWithIf)
        .reorder(xi, yi, x, y)
        .vectorize(xi, lanes())
        .unroll(xi)
        .unroll(yi)
        .specialize(accumulate);
    row.compute_at(output, y);
    sum.compute_at(output, x).bound_extent(y, rows).vectorize(x, lanes()).unroll(x).unroll(y);
    sum.update().split(x, x, xi, lanes()).reorder(xi, x, y, tap).vectorize(xi).unroll(x).unroll(y);
  }
};

class Halve : public Filter<Halve> {
 public:
  Input<bool> repeat_edge{"repeat_edge"};

  void generate() {
    Func row = extended(input, repeat_edge, lanes());
    Func phases("phases");
    phases(x, y, c) = {row(2 * x, y, c), row(2 * x + 1, y, c)};
    Expr sum = 0.F;
    for (int t = 0; t < binomial_taps; ++t) {
      sum += binomial[t] * phases(x + ((t - binomial_lead) >> 1), y, c)[t & 1];
    }
    write(sum);

    // Shuffling even and odd pixels apart once leaves plain loads for all six taps.
    schedule_tiles().specialize(accumulate);
    row.compute_at(output, y);
    phases.compute_at(output, y).store_in(MemoryType::Stack).vectorize(x, lanes(), TailStrategy::RoundUp);
  }
};

class Enlarge : public Filter<Enlarge> {
 public:
  void generate() {
    Func row = extended(input, Internal::const_false(), lanes());
    // Pixels come in pairs from the output's first, so that which of a pair each is, is known at compile
    // time.
    const Expr left = before.dim(0).min();
    const Expr pair = (x - left) / 2;
    std::array<Expr, 2> of_pair{0.F, 0.F};
    for (int k = 0; k < 2; ++k) {
      for (int t = 0; t < binomial_taps; t += 2) {
        const Expr weight = select((left + k) % 2 == 0, 2 * binomial[t], 2 * binomial[t + 1]);
        of_pair[k] += weight * row(pair + (left + k) / 2 - (t - binomial_lead) / 2, y, c);
      }
    }
    write(select((x - left) % 2 == 0, of_pair[0], of_pair[1]));

    output.output_buffer().dim(0).set_min(left);
    Var member("member");
    output.split(x, x, xi, 2 * lanes(), TailStrategy::RoundUp)
        .split(xi, xi, member, 2)
        .unroll(member)
        .vectorize(xi)
        .specialize(accumulate);
    row.compute_at(output, y);
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Slide, slide)
HALIDE_REGISTER_GENERATOR(glow::kernels::Halve, halve)
HALIDE_REGISTER_GENERATOR(glow::kernels::Enlarge, enlarge)
