#include "device/device.h"

#include <new>

#include "base/error.h"
#include "base/text.h"

namespace glow {

Plane Device::plane(SampleType type, const Box& box) const {
  return {type, box, box.empty() ? Memory() : allocate(box.area() * size_of(type)), box.width()};
}

Plane Device::fetch(const Plane& plane) const {
  const Device& from = device_of(plane);
  if (&from == this || plane.empty()) return plane;
  const size_t bytes =
      (plane.box().height() - 1) * plane.stride() * size_of(plane.type()) + plane.row_bytes();
  return {plane.type(), plane.box(), upload(from.download(plane.memory(), bytes), bytes), plane.stride()};
}

void Device::check(int status) const {
  if (status == halide_error_code_success) return;
  if (status == halide_error_code_out_of_memory) throw std::bad_alloc();
  if (is_cpu()) fail("a kernel failed: {}", last_kernel_message());
  const std::string message(trim(last_kernel_message()));
  const bool is_full = status == halide_error_code_device_malloc_failed ||
                       message.contains("OUT_OF_MEMORY") || message.contains("ALLOCATION_FAILURE");
  throw Error(Error::Kind::device, fmt::format("{}: {}; use --device cpu", info_.id(),
                                               is_full ? "its memory is exhausted" : message));
}

}  // namespace glow
