#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/interleaved.h"

// A PNG's rows, filtered and deflated in bands that do not depend on each other, so that threads can share
// them.
namespace glow::png {

struct PackedRows {
  /// Deflate blocks that end on a byte, none of them the last of the stream.
  std::string blocks;
  /// Of the filtered rows that they hold.
  uint32_t adler;
  size_t size;
};

/// `level` is zlib's. Without one, this takes the quickest way that is nearly as small as zlib's default,
/// and tries harder the smaller the whole picture is.
PackedRows pack_rows(const Interleaved& rows, std::optional<int> level, size_t picture_bytes);

}  // namespace glow::png
