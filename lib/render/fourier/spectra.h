#pragma once

#include "base/cache.h"
#include "base/thread_pool.h"
#include "device/surface.h"
#include "plan/plan.h"

namespace glow {

/// The Fourier transform of a kernel, for each channel.
struct KernelSpectra {
  /// Keeps its image alive, whose address is in the key.
  PointSpread spread;
  std::array<Surface, 3> channels;
};

/// Runs a Convolve node. Its kernel's spectra are kept for the next frame, among up to `room` others.
void convolve(const Convolve& convolution, const Surface& input, const Surface& output,
              Cache<KernelSpectra>& kept, size_t room, ThreadPool& pool);

uint64_t memory_needed(const Convolve& convolution, const Box& output);

}  // namespace glow
