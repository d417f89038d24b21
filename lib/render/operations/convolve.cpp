#include "render/fourier/spectra.h"
#include "render/operations/operations.h"

namespace glow {

Surface make_buffer(const Convolve& convolution, const BufferJob& job) {
  // Room for this plan's kernels, or for those of a few looks that take turns in a batch.
  const size_t room = std::max<size_t>(3, job.plan.convolutions());
  const Surface& input = job.buffers[convolution.from];
  Surface output = Surface::blank(job.box, input.channels(), input.device());
  convolve(convolution, input, output, job.context.spectra, room, job.context.pool);
  return output;
}

uint64_t scratch_bytes(const Convolve& convolution, const Box& box) {
  return memory_needed(convolution, box);
}

}  // namespace glow
