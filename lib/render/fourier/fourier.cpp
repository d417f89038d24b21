#include "render/fourier/fourier.h"

#include <algorithm>
#include <complex>
#include <functional>
#include <limits>
#include <numbers>

#include "kernels.h"
#include "plan/axis.h"

namespace glow {
namespace {

/// On the CPU this many columns are taken through all the passes together, and stay in cache.
constexpr int strip_columns = 16;
constexpr int nowhere = std::numeric_limits<int>::min();

/// The factors of `size` that there are kernels for. Empty if it has any others.
std::vector<int> radices_of(int size) {
  std::vector<int> radices;
  for (const int radix : {8, 4, 2, 3, 5}) {
    for (; size % radix == 0; size /= radix) radices.push_back(radix);
  }
  return size == 1 ? radices : std::vector<int>{};
}

int good_size(int at_least) {
  int size = round_up(at_least, strip_columns);
  while (radices_of(size).empty()) size += strip_columns;
  return size;
}

const auto& butterfly(int radix) {
  switch (radix) {
    case 2: return kernels::butterfly_2;
    case 3: return kernels::butterfly_3;
    case 4: return kernels::butterfly_4;
    case 5: return kernels::butterfly_5;
    default: return kernels::butterfly_8;
  }
}

/// Transforms of one length, down columns.
class Columns {
 public:
  Columns(int length, const Device& device) : length_(length), device_(device) {
    for (int k = 0; k < length; ++k) roots_.emplace_back(std::polar(1.0, -2 * std::numbers::pi * k / length));
    on_device_ = device.upload(roots_);
  }

  Surface scratch(Range columns) const {
    return Surface::dense(SampleType::float32, {columns, {0, length_}}, 2, device_);
  }

  /// Writes to `output`, which may be `input`. If that is empty, the result is in new memory.
  Surface transform(Surface input, const Surface& output = {}) const {
    int done = 1;
    for (const int radix : radices_of(length_)) {
      const int groups = length_ / (done * radix);
      const Surface next = groups == 1 && !output.empty() ? output : scratch(input.box().x);
      device_.run(butterfly(radix),
                  {.input = input.folded(done, {0, groups, done}, {0, radix, length_ / radix}),
                   .roots = View(on_device_, halide_type_of<float>(), {{0, 2, 1}, {0, length_, 2}}),
                   .output = next.folded(done, {0, radix, done}, {0, groups, done * radix})});
      input = next;
      done *= radix;
    }
    return input;
  }

 private:
  int length_;
  const Device& device_;
  std::vector<std::complex<float>> roots_;
  Memory on_device_;
};

void for_each_strip(Range columns, const Device& device, ThreadPool& pool,
                    const std::function<void(Range)>& task) {
  const auto strips = cut(columns, device.is_cpu() ? strip_columns : columns.size());
  pool.for_each(strips.size(), [&](size_t i) { task(strips[i]); });
}

/// Which sample of a plane each place of a transform takes.
struct Layout {
  /// For the real part, then for the imaginary part.
  std::vector<int> columns;
  std::vector<int> rows;
};

/// Transforms down the columns, and leaves the result transposed for the second direction.
Surface first_direction(const Surface& input, const Layout& layout, const Columns& down, ThreadPool& pool) {
  const Device& device = input.device();
  const auto width = static_cast<int>(layout.columns.size() / 2);
  const auto height = static_cast<int>(layout.rows.size());
  const Memory columns = device.upload(layout.columns);
  const Memory rows = device.upload(layout.rows);
  Surface transposed({{0, height}, {0, width}}, 2, device);
  for_each_strip({0, width}, device, pool, [&](Range strip) {
    const auto is_black = [&](int start) {
      return std::ranges::none_of(std::span(layout.columns).subspan(start, strip.size()),
                                  [&](int x) { return input.box().x.contains(x); });
    };
    if (is_black(strip.begin) && is_black(width + strip.begin)) {
      transposed.rows(strip).clear();
      return;
    }
    const Surface gathered = down.scratch(strip);
    device.run(kernels::gather,
               {.input = input.floats(),
                .columns = View(columns, halide_type_of<int>(), {{0, width, 1}, {0, 2, width}}),
                .rows = View(rows, halide_type_of<int>(), {{0, height, 1}}),
                .output = gathered.exact()});
    device.run(kernels::transpose,
               {.input = down.transform(gathered).exact(), .output = transposed.rows(strip).exact()});
  });
  return transposed;
}

}  // namespace

FourierGrid::FourierGrid(const Box& output, const Box& kernel, const Device& device)
    : half(round_up((output.width() + 1) / 2, device.alignment())),
      reach_x(std::max(-kernel.x.begin, kernel.x.end - 1)),
      reach_y(std::max(-kernel.y.begin, kernel.y.end - 1)),
      width(good_size(half + 2 * reach_x)),
      height(good_size(output.height() + 2 * reach_y)) {}

Surface spectrum_of(const Plane& plane, int width, int height, const Device& device, ThreadPool& pool) {
  const auto around_zero = [](int size) {
    std::vector<int> places(size);
    for (int i = 0; i < size; ++i) places[i] = i < size / 2 ? i : i - size;
    return places;
  };
  Layout layout{around_zero(width), around_zero(height)};
  layout.columns.resize(2 * layout.columns.size(), nowhere);
  Surface spectrum = first_direction(Surface::of(plane, device), layout, Columns(height, device), pool);
  const Columns across(width, device);
  for_each_strip({0, height}, device, pool,
                 [&](Range strip) { across.transform(spectrum.columns(strip), spectrum.columns(strip)); });
  return spectrum;
}

void convolve(const Surface& input, Edge edge, const Surface& spectrum, double gain, const FourierGrid& grid,
              const Surface& output, ThreadPool& pool) {
  const Device& device = input.device();
  const Box& box = output.box();
  const auto append = [&](std::vector<int>& places, int size, Range wanted, Range held) {
    for (int i = 0; i < size; ++i)
      places.push_back(i < wanted.size() ? pixel_for(wanted.begin + i, held, edge).value_or(nowhere)
                                         : nowhere);
  };
  const Range left{box.x.begin, box.x.begin + grid.half};
  Layout layout;
  append(layout.columns, grid.width, left.grown(grid.reach_x), input.box().x);
  append(layout.columns, grid.width, left.moved(grid.half).grown(grid.reach_x), input.box().x);
  append(layout.rows, grid.height, box.y.grown(grid.reach_y), input.box().y);

  const Columns down(grid.height, device);
  const Columns across(grid.width, device);
  const Surface work = first_direction(input, layout, down, pool);
  for_each_strip({0, grid.height}, device, pool, [&](Range strip) {
    const Surface product = across.scratch(strip);
    device.run(kernels::product, {.a = across.transform(work.columns(strip)).exact(),
                                  .b = spectrum.exact(),
                                  .output = product.exact()});
    across.transform(product, work.columns(strip));
  });
  for_each_strip({grid.reach_x, grid.reach_x + grid.half}, device, pool, [&](Range strip) {
    const Surface upright = down.scratch(strip);
    device.run(kernels::transpose, {.input = work.exact(), .output = upright.exact()});
    const Surface result = down.transform(upright);
    for (const int side : {0, 1}) {
      const int dx = grid.reach_x - box.x.begin - side * grid.half;
      const Surface target = output.columns(strip.moved(-dx));
      if (!target.empty())
        device.run(kernels::extract, {.input = result.exact(),
                                      .dx = dx,
                                      .dy = grid.reach_y - box.y.begin,
                                      .channel = 1 - side,
                                      .gain = gain,
                                      .output = target.floats()});
    }
  });
}

}  // namespace glow
