#pragma once

#include "io/animation.h"
#include "io/writer.h"

namespace glow {

std::unique_ptr<Writer> create_png_writer(const WriteRequest& request, OutputFile& file);

std::unique_ptr<FrameEncoder> create_apng_encoder(const WriteRequest& request, const Timing& timing,
                                                  OutputFile& file);

}  // namespace glow
