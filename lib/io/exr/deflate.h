#pragma once

#include <cstdint>
#include <span>

namespace glow::exr {

/// The size of a zlib stream of a predicted chunk, or 0 if that does not fit. `runs` are the sizes of the
/// rows of channels in the chunk's first half.
size_t deflate(std::span<uint8_t> input, std::span<const size_t> runs, std::span<uint8_t> output);

/// False unless `input` is a zlib stream of exactly that size.
bool inflate(std::span<const uint8_t> input, std::span<uint8_t> output);

}  // namespace glow::exr
