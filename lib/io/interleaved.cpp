#include "io/interleaved.h"
#include "image/pixels.h"

#include <array>

namespace glow {

Interleaved::Interleaved(SampleType type, size_t channels, const Box& box)
    : type_(type), channels_(channels), box_(box), data_(allocate(bytes())) {}

Interleaved::Interleaved(const Part& part, Range rows)
    : Interleaved(part.channels[0].type, part.channels.size(), {part.data.x, rows}) {}

Interleaved Interleaved::of(std::span<const Plane> planes) {
  Interleaved pixels(planes[0].type(), planes.size(), planes[0].box());
  pixels.fill_from(planes);
  return pixels;
}

uint64_t Interleaved::bytes_for(const Part& part) {
  return part.data.area() * part.channels.size() * size_of(part.channels[0].type);
}

Strided Interleaved::channel(size_t index) const {
  return {data_.get() + index * size_of(type_), static_cast<ptrdiff_t>(pixel_bytes()),
          static_cast<ptrdiff_t>(row_bytes())};
}

void Interleaved::fill_from(std::span<const Plane> planes) const { copy(planes, false); }
void Interleaved::copy_to(std::span<const Plane> planes) const { copy(planes, true); }

void Interleaved::copy(std::span<const Plane> planes, bool into_planes) const {
  const Pixels pixels = Pixels::interleaved(data_, type_, box_, static_cast<int>(channels_));
  into_planes ? unpack(pixels, planes) : pack(planes, pixels);
}

std::vector<Plane> planes_from(std::span<const Interleaved> blocks, const Part& part,
                               std::span<const size_t> channels, Range rows) {
  std::vector<Plane> all;
  all.reserve(part.channels.size());
  for (const Channel& channel : part.channels)
    all.emplace_back(channel.type, Box{part.data.x, overlap(part.data.y, rows)});
  for (const Interleaved& block : blocks) block.copy_to(all);
  std::vector<Plane> wanted;
  for (const size_t channel : channels) wanted.push_back(all[channel]);
  return wanted;
}

}  // namespace glow
