#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "image/part.h"

// What a PNG file says beside its pixels.
namespace glow::png {

constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";

struct Chunk {
  std::string type;
  std::string data;
};

/// With its length and its checksum, as a file holds it.
std::string framed(std::string_view type, std::string_view data);

/// Fills in the colour label and the metadata of `part`, whose channels are known.
void read_chunks(const std::vector<Chunk>& chunks, Part& part);

/// The chunks that say what colour `part` is in.
std::vector<Chunk> label_chunks(const Part& part);
/// The chunks for its resolution, its Exif, and its text and XMP.
std::vector<Chunk> metadata_chunks(const Part& part);

/// Of a text chunk. Empty for any other.
std::string_view keyword_of(const Chunk& chunk);
constexpr std::string_view xmp_keyword = "XML:com.adobe.xmp";

}  // namespace glow::png
