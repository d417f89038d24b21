#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "image/plane.h"
#include "io/exr/context.h"

// EXR's ZIP, ZIPS and RLE chunks, straight to and from planes. The codec is most of a frame's time, and
// OpenEXR's own takes several times as long.
namespace glow::exr {

struct Bytes {
  std::shared_ptr<std::byte> data;
  size_t size = 0;

  static Bytes make(size_t size) { return {allocate(size), size}; }
};

inline bool is_predicted(exr_compression_t compression) {
  return is_zip(compression) || compression == EXR_COMPRESSION_RLE;
}

/// The chunk for `box` of `planes`, which are in the file's channel order. It may be compressed or raw.
Bytes pack_chunk(exr_compression_t compression, std::span<const Plane> planes, const Box& box);

/// Fills `box` of those of `planes` that are not empty; an empty one still gives its channel's type.
/// False if the chunk is damaged.
bool unpack_chunk(exr_compression_t compression, const Bytes& chunk, std::span<const Plane> planes,
                  const Box& box);

}  // namespace glow::exr
