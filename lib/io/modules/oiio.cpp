#include "io/modules/oiio.h"

namespace glow::oiio {

Interleaved::Interleaved(const Part& part)
    : data_(allocate(bytes_for(part))),
      sample_(size_of(part.channels[0].type)),
      pixel_(sample_ * std::ssize(part.channels)),
      box_(part.data) {}

uint64_t Interleaved::bytes_for(const Part& part) {
  return part.data.area() * part.channels.size() * size_of(part.channels[0].type);
}

Strided Interleaved::channel(size_t index, int y) const {
  const ptrdiff_t row = pixel_ * box_.width();
  return {data() + (y - box_.y.begin) * row + static_cast<ptrdiff_t>(index) * sample_, pixel_, row};
}

OIIO::TypeDesc type_desc(SampleType type) {
  switch (type) {
    case SampleType::uint8: return OIIO::TypeUInt8;
    case SampleType::uint16: return OIIO::TypeUInt16;
    case SampleType::half: return OIIO::TypeHalf;
    default: return OIIO::TypeFloat;
  }
}

void use_threads(int threads) {
  // Once, because resizing is not safe while another frame uses the pool. The count includes the caller, who
  // only waits for it.
  [[maybe_unused]] static const bool sized = OIIO::attribute("threads", threads > 1 ? threads + 1 : 1);
}

}  // namespace glow::oiio
