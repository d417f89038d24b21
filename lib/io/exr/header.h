#pragma once

#include <map>
#include <string>
#include <vector>

#include "image/part.h"
#include "io/exr/context.h"

namespace glow::exr {

/// How a part is stored, beyond what Part says.
struct Storage {
  exr_storage_t kind = EXR_STORAGE_SCANLINE;
  exr_compression_t compression = EXR_COMPRESSION_NONE;
  Grid grid;
  /// The file's own channels. Part has RGB in the place of luminance and chroma.
  std::span<const exr_attr_chlist_entry_t> channels;
  bool subsampled = false;

  /// Where one of Part's channels comes from.
  struct Origin {
    /// The index in `channels`, or for RGB made of luminance and chroma, 0 to 2.
    size_t index;
    /// The name of the luminance/chroma layer.
    std::optional<std::string> converted;
  };
  std::vector<Origin> origins;
};

struct Header {
  Part part;
  Storage storage;
};

/// A part with no Color Interop ID has that of the `first`, which may be null.
Header read_header(exr_const_context_t context, int index, const std::string& path, const Part* first);

constexpr const char* interop_attribute = "colorInteropID";

/// The text attributes that say what `metadata` does.
std::map<std::string, std::string> text_attributes(const Metadata& metadata);

}  // namespace glow::exr
