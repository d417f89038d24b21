#include "render/pixels/windows.h"

#include "device/device.h"
#include "kernels.h"

namespace glow {
namespace {

void paste_on_gpu(const Plane& from, const Plane& to, bool black) {
  if (overlap(from.box(), to.box()).empty()) return;
  constexpr std::array by_size{kernels::paste_uint8, kernels::paste_uint16, kernels::paste_uint32};
  device_of(to).run(by_size.at(size_of(to.type()) / 2),
                    {.input = bits(from), .black = black, .output = bits(to)});
}

}  // namespace

void paste(const Plane& from, const Plane& to) {
  to.memory().gpu ? paste_on_gpu(from, to, false) : to.paste(from);
}

Plane framed(const Plane& plane, const Box& window) {
  if (!plane.memory().gpu || plane.box() == window) return plane.framed(window);
  // A copy, because a GPU cannot take a view that starts just anywhere.
  Plane copy = device_of(plane).plane(plane.type(), window);
  if (overlap(plane.box(), window) != window) paste_on_gpu(copy, copy, true);
  paste_on_gpu(plane, copy, false);
  return copy;
}

}  // namespace glow
