#include "kernels.h"
#include "render/operations/operations.h"

namespace glow {

Surface make_buffer(const Annulus& ring, const BufferJob& job) {
  const Surface& input = job.buffers[ring.from];
  const auto in_sigmas = [&](auto lengths) {
    for (double& length : lengths) length /= ring.sigma;
    return lengths;
  };
  Surface output = Surface::blank(job.box, 3, input.device());
  output.device().run(kernels::annulus, {.input = input.exact(),
                                         .centre = ring.grid.index_of(ring.centre),
                                         .pixel = in_sigmas(ring.grid.pixel),
                                         .radius = in_sigmas(ring.radii),
                                         .gain = ring.gains,
                                         .output = output.exact()});
  return output;
}

}  // namespace glow
