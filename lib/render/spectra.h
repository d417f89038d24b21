#pragma once

#include <memory>

#include "base/thread_pool.h"
#include "plan/plan.h"

namespace glow {

class Surface;

/// Runs convolutions, and keeps their kernels' spectra for the next frame. May be used from many threads.
class Spectra {
 public:
  Spectra();
  ~Spectra();
  Spectra(const Spectra&) = delete;
  Spectra& operator=(const Spectra&) = delete;

  /// One channel for an alpha, else three.
  void convolve(const Convolution& convolution, const Surface& input, const Surface& output,
                ThreadPool& pool);

  static uint64_t memory_needed(const Convolution& convolution, const Box& output);
  /// How many kernels have been drawn and transformed.
  size_t computed() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace glow
