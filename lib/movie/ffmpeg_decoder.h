#pragma once

#include <memory>

#include "movie/probe.h"

namespace glow {

/// Gives the frames from number `first`, counted from 0, in the coding of `facts`, which must outlive it.
/// Throws with ffmpeg's reason as soon as that meets damage. 0 `threads` are as many as it likes.
std::unique_ptr<FrameDecoder> start_decoder(const std::string& path, const MovieFacts& facts, size_t first,
                                            int threads);

}  // namespace glow
