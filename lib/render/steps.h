#pragma once

#include "device/surface.h"
#include "render/device_tables.h"

namespace glow {

/// The rows that a CPU works on together, few enough to stay in cache.
constexpr int strip_rows = 32;

/// A GPU takes all the rows at once, because each launch and copy has a fixed cost.
inline std::vector<Range> strips_of(Range rows, const Device& device) {
  return cut(rows, device.is_cpu() ? strip_rows : rows.size());
}

/// `lit` within `row`, grown to the tiles that a filter writes. A black pixel is kept beyond each end, for an
/// edge that repeats its last one.
Range whole_tiles(Range lit, Range row);

/// The columns that can get light through `steps` from the columns `lit`.
Range columns_reached(std::span<const Step> steps, Range lit);

/// Writes or adds to `output` what `steps` make of `input`, computing only the rows that this needs.
void run_steps(std::span<const Step> steps, const Surface& input, const Surface& output, bool accumulate,
               DeviceTables& tables);

/// Everything that `steps` make of the strip `input`, with black around it.
Surface run_steps_on_strip(std::span<const Step> steps, const Surface& input, DeviceTables& tables);

}  // namespace glow
