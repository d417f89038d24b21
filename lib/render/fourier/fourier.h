#pragma once

#include "base/thread_pool.h"
#include "device/surface.h"
#include "look/look.h"

namespace glow {

/// The size of a convolution's transforms. To halve the work, the left half of the image goes in as the real
/// part and the right half as the imaginary part. A real kernel does not mix the two.
struct FourierGrid {
  FourierGrid(const Box& output, const Box& kernel, const Device& device);

  /// The memory that one spectrum takes.
  uint64_t bytes() const { return Surface::bytes_for({{0, height}, {0, width}}, 2); }

  int half;
  /// How far the kernel reaches. With this much room on each side, nothing wraps round.
  int reach_x;
  int reach_y;
  int width;
  int height;
};

/// The Fourier transform of `plane`, which is centred on 0, 0 and padded with black. The result is
/// transposed, and its two channels are the real and imaginary parts.
Surface spectrum_of(const Plane& plane, int width, int height, const Device& device, ThreadPool& pool);

/// Writes `gain` × `input` ∗ the kernel with this `spectrum` to `output`, for one channel. `edge` says what
/// lies beyond the input. The kernel must have been divided by the grid's area.
void convolve(const Surface& input, Edge edge, const Surface& spectrum, double gain, const FourierGrid& grid,
              const Surface& output, ThreadPool& pool);

}  // namespace glow
