#include "kernels.h"
#include "render/operations/operations.h"

namespace glow {

Surface make_buffer(const Headroom& headroom, const BufferJob& job) {
  const Surface& nearby = job.buffers[headroom.nearby];
  Surface output = Surface::blank(job.box, 3, nearby.device());
  output.device().run(kernels::headroom, {.nearby = nearby.exact(),
                                          .around = job.buffers[headroom.around].exact(),
                                          .gain = headroom.gain,
                                          .offset = headroom.offset,
                                          .ceiling = headroom.ceiling,
                                          .output = output.exact()});
  return output;
}

}  // namespace glow
