#include "device/device.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace glow {

Memory Memory::at(size_t bytes) const {
  if (block) return {nullptr, block, offset + bytes};
  return {{host, host.get() + bytes}};
}

View::View(Memory memory, halide_type_t type, std::initializer_list<halide_dimension_t> shape)
    : memory_(std::move(memory)) {
  std::ranges::copy(shape, shape_.begin());
  raw_.type = type;
  raw_.dimensions = static_cast<int>(shape.size());
}

View View::translated(size_t dimension, int by) const {
  View moved = *this;
  moved.shape_.at(dimension).min += by;
  return moved;
}

View::operator halide_buffer_t*() {
  raw_.dim = shape_.data();
  raw_.host = reinterpret_cast<uint8_t*>(memory_.host.get());
  if (!memory_.block || raw_.device != 0) return &raw_;
  const auto offset = static_cast<int>(memory_.offset);
  if (offset > 0) rest_of_block_ = memory_.block->cropped(0, offset, memory_.block->width() - offset);
  const halide_buffer_t& place = *(offset > 0 ? rest_of_block_ : *memory_.block).raw_buffer();
  raw_.device = place.device;
  raw_.device_interface = place.device_interface;
  return &raw_;
}

void Device::check(int status) const {
  if (is_cpu()) check_kernel(status);
  if (status == halide_error_code_success) return;
  const std::string message(trim(last_kernel_message()));
  const bool is_full = status == halide_error_code_device_malloc_failed ||
                       message.find("OUT_OF_MEMORY") != std::string::npos ||
                       message.find("ALLOCATION_FAILURE") != std::string::npos;
  throw Error(Error::Kind::device, fmt::format("{}: {}; use --device cpu", info_.id(),
                                               is_full ? "its memory is exhausted" : message));
}

}  // namespace glow
