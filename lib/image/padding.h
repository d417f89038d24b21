#pragma once

namespace glow {

/// Rows of working images and of filter banks are padded to a multiple of this, so that kernels have no
/// tails.
constexpr int row_padding = 64;

/// A bank's taps are padded to a multiple of this, so that a kernel can take them in whole groups.
constexpr int tap_padding = 4;

/// From one padded row of floats to the next: an odd number of cache lines, so that the rows under a filter
/// do not compete for the same few places in the cache.
constexpr int padded_stride(int width) { return (width + row_padding - 1) / row_padding * row_padding + 16; }

}  // namespace glow
