#pragma once

#include <memory>

#include "io/reader.h"

namespace glow {

/// `stored`, with CMYK, Lab and what only its profile's tables can describe turned into RGB: sRGB from eight
/// bits, and ProPhoto from Lab or from more.
std::shared_ptr<const Reader> as_rgb(std::shared_ptr<const Reader> stored);

}  // namespace glow
