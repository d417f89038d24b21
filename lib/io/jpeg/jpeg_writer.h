#pragma once

#include "io/writer.h"

namespace glow {

std::unique_ptr<Writer> create_jpeg_writer(const WriteRequest& request, OutputFile& file);

}  // namespace glow
