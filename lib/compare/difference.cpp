#include "compare/difference.h"

#include <algorithm>
#include <numeric>

#include "device/device.h"
#include "kernels.h"
#include "render/pixels/samples.h"
#include "render/pixels/survey.h"

namespace glow {

Difference& Difference::operator+=(const Difference& later) {
  failures += later.failures;
  broken += later.broken;
  squared_error += later.squared_error;
  largest_error = std::max(largest_error, later.largest_error);
  if (later.worst_error > worst_error) {
    worst_error = later.worst_error;
    worst_x = later.worst_x;
    worst_y = later.worst_y;
  }
  return *this;
}

Difference difference(const Plane& golden, const Plane& actual, const Tolerance& tolerance,
                      const Plane& worst) {
  const Box& box = golden.box();
  const Plane failing(SampleType::float32, box);
  const Plane columns(SampleType::float32, {box.x, {0, 4}});
  const bool as_stored = golden.type() == SampleType::uint32 && actual.type() == SampleType::uint32;
  cpu_device().run(kernels::difference, {.golden = bits(as_stored ? golden : to_float(golden)),
                                         .actual = bits(as_stored ? actual : to_float(actual)),
                                         .absolute = tolerance.absolute,
                                         .relative = tolerance.relative,
                                         .exact = tolerance.exact,
                                         .failing = floats(failing),
                                         .columns = floats(columns),
                                         .worst = floats(worst)});

  const auto sum = [&](int row) {
    return std::reduce(columns.row<float>(row).begin(), columns.row<float>(row).end(), 0.0);
  };
  Difference found{static_cast<int64_t>(sum(0)), static_cast<int64_t>(sum(1)), sum(2),
                   std::ranges::max(columns.row<float>(3))};
  if (found.failures == 0) return found;
  found.worst_error = largest_magnitude(failing);
  for (found.worst_y = box.y.begin;; ++found.worst_y) {
    const auto row = failing.row<float>(found.worst_y);
    found.worst_x = box.x.begin + static_cast<int>(std::ranges::find(row, found.worst_error) - row.begin());
    if (found.worst_x < box.x.end) return found;
  }
}

}  // namespace glow
