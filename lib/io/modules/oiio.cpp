#include "io/modules/oiio.h"

namespace glow::oiio {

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
