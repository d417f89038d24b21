// Facts about a window of samples.
#include "kernel.h"

namespace glow::kernels {

template <class Derived>
class Survey : public Kernel<Derived> {
 protected:
  using Kernel<Derived>::x, Kernel<Derived>::y, Kernel<Derived>::lanes, Kernel<Derived>::on_gpu;

  void answer(Func found, const std::vector<Expr>& values) {
    found(x) = mux(x, values);
    if (on_gpu()) found.bound(x, 0, static_cast<int>(values.size())).unroll(x).gpu_single_thread();
  }

  /// The largest of each of `measures`, which are never negative, over `window`.
  template <class Window>
  std::vector<Expr> largest(const std::vector<Expr>& measures, const Window& window) {
    if (on_gpu()) return largest_by_threads(function_of(measures), window.dim(0), window.dim(1));
    const RDom across(0, window.dim(0).extent());
    return largest_across(values_of(column_maxima(measures, window)(across)), across);
  }

  /// On a CPU: the same for each column, counted from the window's first.
  template <class Window>
  Func column_maxima(const std::vector<Expr>& measures, const Window& window) {
    const Func samples = function_of(measures);
    // Rows are taken several together, as so many streams from memory.
    constexpr int together = 4;
    const RDom rows(0, (window.dim(1).extent() + together - 1) / together);
    std::vector<Expr> of_rows(measures.size(), cast(measures[0].type(), 0));
    for (int row = 0; row < together; ++row) {
      const std::vector<Expr> own = values_of(samples(
          x + window.dim(0).min(), min(window.dim(1).min() + together * y + row, window.dim(1).max())));
      for (size_t i = 0; i < own.size(); ++i) of_rows[i] = max(of_rows[i], own[i]);
    }
    Func groups;
    groups(x, y) = Tuple(of_rows);
    Func columns = maxima({x}, groups(x, rows));
    this->schedule_column_totals(columns, rows, 4);
    return columns;
  }

  std::vector<Expr> largest_across(const std::vector<Expr>& of_columns, const RDom& across) {
    std::vector<Expr> found;
    for (const Expr& column : of_columns) {
      Func overall;
      overall() = cast(column.type(), 0);
      overall() = max(overall(), column);
      overall.compute_root().update().atomic().vectorize(across, 4 * lanes(), TailStrategy::GuardWithIf);
      found.push_back(overall());
    }
    return found;
  }

 private:
  Func function_of(const std::vector<Expr>& measures) {
    Func samples;
    samples(x, y) = Tuple(measures);
    return samples;
  }

  static std::vector<Expr> values_of(const FuncRef& values) {
    return values.size() == 1 ? std::vector<Expr>{values} : Tuple(values).as_vector();
  }

  /// For each place, the largest of each of `values` over their reduction's domain.
  static Func maxima(const std::vector<Var>& place, const FuncRef& values) {
    std::vector<Expr> own = values_of(values);
    Func found;
    found(place) = Tuple(std::vector(own.size(), cast(own[0].type(), 0)));
    for (size_t i = 0; i < own.size(); ++i) own[i] = max(own[i], values_of(found(place))[i]);
    found(place) = Tuple(own);
    return found;
  }

  /// Each thread of a grid takes its own place in every tile of the window. The grid is then folded twice.
  std::vector<Expr> largest_by_threads(const Func& samples, const Internal::Dimension& across,
                                       const Internal::Dimension& down) {
    constexpr int wide = 512;
    constexpr int high = 128;
    const RDom tile(0, (across.extent() + wide - 1) / wide, 0,
                    (down.extent() + 4 * high - 1) / (4 * high) * 4);
    const Func own = maxima({x, y}, samples(min(across.min() + x + wide * tile.x, across.max()),
                                            min(down.min() + y + high * tile.y, down.max())));
    Func grid = Func(own).in();
    grid.compute_root().bound(x, 0, wide).bound(y, 0, high).gpu_tile(x, Var(), 128).gpu_blocks(y);
    Func(own).update().split(tile.y, tile.y, next, 4).unroll(next).reorder(next, tile.x, tile.y);

    const RDom rows(0, high);
    Func of_column = maxima({x}, own(x, rows));
    of_column.update().unroll(rows, 32);
    of_column.in().compute_root().bound(x, 0, wide).gpu_tile(x, Var(), 32);

    const RDom columns(0, wide);
    Func overall = maxima({}, of_column(columns));
    overall.update().unroll(columns, 32);
    return values_of(overall());
  }

  RVar next{"next"};
};

/// The bits of the largest magnitude: 0 for black, and those of infinity or more if a sample is not finite.
class Peak : public Survey<Peak> {
 public:
  Input<Buffer<void, 2>> input{"input"};
  Output<Buffer<uint32_t, 1>> found{"found"};

  void generate() { answer(found, {cast<uint32_t>(largest({magnitude_bits(input(x, y))}, input)[0])}); }
};

/// Of the bits that `mask` keeps: the highest, and how far the columns that hold any reach to the right of
/// the window's left edge and to the left of its right edge.
class Lit : public Survey<Lit> {
 public:
  Input<Buffer<void, 2>> input{"input"};
  Input<int> mask{"mask"};
  /// Every fourth column is left out. That is the alpha, in a row of interleaved pixels.
  Input<bool> skips_fourth{"skips_fourth"};
  Output<Buffer<uint32_t, 1>> found{"found"};

  void generate() {
    const Expr width = input.dim(0).extent();
    const RDom across(0, width);
    const Func columns = column_maxima({input(x, y) & cast(input.type(), mask)}, input);
    const Expr peak = select(skips_fourth && (x & 3) == 3, 0, cast<uint32_t>(columns(x)));
    const auto if_lit = [&](const Expr& reach) { return cast<uint32_t>(select(peak > 0, reach, 0)); };
    Func facts("facts");
    facts(x) = {peak, if_lit(x + 1), if_lit(width - x)};
    facts.compute_root().vectorize(x, lanes(), TailStrategy::GuardWithIf);
    answer(found, largest_across(Tuple(facts(across)).as_vector(), across));
  }
};

/// The lowest and the highest bits of any sample.
class Bounds : public Survey<Bounds> {
 public:
  Input<Buffer<void, 2>> input{"input"};
  Output<Buffer<void, 1>> found{"found"};

  void generate() {
    const std::vector<Expr> highest = largest({~input(x, y), input(x, y)}, input);
    answer(found, {~highest[0], highest[1]});
  }
};

/// Over finite pixels: the largest difference between channels, and the largest value.
class Extremes : public Survey<Extremes> {
 public:
  Input<Buffer<void, 2>[3]> colour{"colour"};
  Output<Buffer<float, 1>> found{"found"};

  void generate() {
    const Expr r = colour[0](x, y);
    const Expr g = colour[1](x, y);
    const Expr b = colour[2](x, y);
    const Expr counts = is_number(r) && is_number(g) && is_number(b);
    const Expr high = max(light_of(r), light_of(g), light_of(b));
    const Expr low = min(light_of(r), light_of(g), light_of(b));
    answer(found, largest({select(counts, high - low, 0.F), high}, colour[0]));
  }
};

/// For each column, counts of what tells a cut-out from a glow map. See glow::AlphaCounts.
class CountAlpha : public Kernel<CountAlpha> {
 public:
  Input<Buffer<uint32_t, 2>[3]> colour{"colour"};
  Input<Buffer<uint32_t, 2>> alpha{"alpha"};
  /// Colour up to this counts as none.
  Input<float> black{"black"};
  Output<Buffer<uint32_t, 2>> counts{"counts"};

  void generate() {
    const RDom row(alpha.dim(1).min(), alpha.dim(1).extent());
    const auto brightness = [&](const Expr& column) {
      return max(light_of(colour[0](column, row)), light_of(colour[1](column, row)),
                 light_of(colour[2](column, row)));
    };
    const Expr a = select(is_number(alpha(x, row)), value_of(alpha(x, row)), 2.F);
    const Expr is_clear = abs(a) < 1e-6F;
    const Expr is_coloured = is_clear && brightness(x) > black;
    const Expr differs = abs(brightness(x) - brightness(max(likely(x - 1), alpha.dim(0).min()))) > black;
    Func totals("totals");
    totals(x) = {0, 0, 0, 0};
    totals(x) = {totals(x)[0] + cast<int>(is_clear), totals(x)[1] + cast<int>(is_coloured),
                 totals(x)[2] + cast<int>(is_coloured && differs),
                 totals(x)[3] + cast<int>(abs(a - 0.5F) > 0.75F)};
    counts(x, c) = cast<uint32_t>(mux(c, totals(x)));

    schedule_column_totals(totals, row);
    counts.bound(c, 0, 4).reorder(c, x).unroll(c);
    if (on_gpu()) {
      counts.gpu_tile(x, xi, 64, TailStrategy::GuardWithIf);
    } else {
      schedule_pixels(counts);
    }
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Peak, peak)
HALIDE_REGISTER_GENERATOR(glow::kernels::Lit, lit)
HALIDE_REGISTER_GENERATOR(glow::kernels::Extremes, extremes)
HALIDE_REGISTER_GENERATOR(glow::kernels::CountAlpha, count_alpha)
HALIDE_REGISTER_GENERATOR(glow::kernels::Bounds, bounds)
