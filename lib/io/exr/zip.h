#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "image/plane.h"

// EXR's ZIP and ZIPS chunks, straight to and from planes. The codec is most of a frame's time, and
// OpenEXR's own takes several times as long.
namespace glow::exr {

struct Bytes {
  std::shared_ptr<std::byte> data;
  size_t size = 0;

  static Bytes make(size_t size) { return {allocate(size), size}; }
  std::span<std::byte> span() const { return {data.get(), size}; }
};

/// The chunk for `box` of `planes`, which are in the file's channel order. It may be deflated or raw.
Bytes zip_chunk(std::span<const Plane> planes, const Box& box);

/// Fills `box` of those of `planes` that are not empty; an empty one still gives its channel's type.
/// False if the chunk is damaged.
bool unzip_chunk(std::span<const std::byte> chunk, std::span<const Plane> planes, const Box& box);

}  // namespace glow::exr
