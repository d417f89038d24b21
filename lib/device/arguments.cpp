#include "device/arguments.h"

#include "device/device.h"

namespace glow {
namespace {

View view_of(const Plane& plane, halide_type_t type) {
  const Box& box = plane.box();
  return {plane.memory(),
          type,
          {{box.x.begin, box.width(), 1}, {box.y.begin, box.height(), static_cast<int>(plane.stride())}}};
}

}  // namespace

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
  if (!memory_.gpu || raw_.device != 0) return &raw_;

  raw_.device_interface = memory_.gpu->interface();
  raw_.device = memory_.offset;
  if (const auto* block = static_cast<const Block*>(memory_.block.get())) {
    // OpenCL has no addresses, so a place in a block has to be made a buffer of its own.
    const auto offset = static_cast<int>(memory_.offset);
    if (offset > 0) rest_of_block_ = block->cropped(0, offset, block->width() - offset);
    raw_.device = (offset > 0 ? rest_of_block_ : *block).raw_buffer()->device;
  }
  return &raw_;
}

View bits(const Plane& plane) { return view_of(plane, bits_type(plane.type())); }

std::array<View, 3> bits(const RgbPlanes& colour) {
  return {bits(colour[0]), bits(colour[1]), bits(colour[2])};
}

View bits(const Pixels& pixels) {
  const auto samples = [&](ptrdiff_t bytes) { return static_cast<int>(bytes / size_of(pixels.type)); };
  const Box& box = pixels.box;
  return {pixels.first,
          bits_type(pixels.type),
          {{box.x.begin, box.width(), samples(pixels.pixel_stride)},
           {box.y.begin, box.height(), samples(pixels.row_stride)},
           {0, pixels.channels, samples(pixels.channel_stride)},
           {0, pixels.images, samples(pixels.image_stride)}}};
}

View floats(const Plane& plane) { return view_of(plane, halide_type_of<float>()); }

View table_view(const std::vector<float>& values, int width) {
  return {Memory::borrowed(values.data()),
          halide_type_of<float>(),
          {{0, width, 1}, {0, static_cast<int>(values.size()) / width, width}}};
}

}  // namespace glow
