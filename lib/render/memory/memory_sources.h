#pragma once

#include "render/memory/memory_job.h"
#include "render/memory/pixel_stream.h"
#include "render/reading/reading.h"

namespace glow {

/// The streams of a job, and what they mean under a look. The job is one image, or on a GPU a stack of them.
class MemorySources {
 public:
  /// Pixels are looked at for whatever is not `given`.
  MemorySources(MemoryJob own_job, const Look& look, const Device& device, const Guesses& given,
                ThreadPool& pool);

  /// Refuses now a holdout that is no matte, which the renderer would notice only after writing some bands.
  void check_holdout(ThreadPool& pool);

  const MemoryJob job;
  Guesses guesses;
  Report report;
  Reading reading;

 private:
  PixelStream beauty_;
  std::optional<PixelStream> mask_;
  std::optional<PixelStream> depth_;
  std::optional<PixelStream> holdout_;
};

}  // namespace glow
