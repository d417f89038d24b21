#pragma once

#include <span>

#include "render/context.h"

// The kinds of node that are made whole by kernels of their own. Each has a file here.
namespace glow {

struct BufferJob {
  const Plan& plan;
  const Box& box;
  /// By NodeId. Those that the node reads have been made.
  std::span<const Surface> buffers;
  RenderContext& context;
};

Surface make_buffer(const Convolve& convolution, const BufferJob& job);
Surface make_buffer(const Headroom& headroom, const BufferJob& job);
Surface make_buffer(const Radiate& rays, const BufferJob& job);
Surface make_buffer(const Annulus& ring, const BufferJob& job);

// The memory that some take while they are made, beside their own.
uint64_t scratch_bytes(const Convolve& convolution, const Box& box);
uint64_t scratch_bytes(const Radiate& rays, const Box& box);

}  // namespace glow
