#pragma once
// WebP, through libwebp. OpenImageIO would lose its metadata and the colour under alpha 0.

#include "io/animation.h"
#include "io/writer.h"

namespace glow::webp {

constexpr const char* stamp_chunk = "GLOW";

// As WebpModule's functions.
std::shared_ptr<const Reader> open(const std::string& path);
Timing timing_of(const std::string& path);
std::unique_ptr<FrameDecoder> open_animation(const std::string& path);
std::unique_ptr<Writer> create(const WriteRequest& request, OutputFile& file);
std::unique_ptr<FrameEncoder> create_animation(const WriteRequest& request, const Timing& timing,
                                               OutputFile& file);

}  // namespace glow::webp
