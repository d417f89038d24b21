#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "image/part.h"

// What a JPEG file says beside its pixels.
namespace glow::jpeg {

struct Marker {
  enum class Kind { jfif, exif, xmp, profile, image_index, gain_map_version, adobe, stamp, comment, other };

  uint8_t code;
  std::string data;
  /// Of `data`, in the file that it was read from.
  size_t place = 0;

  Kind kind() const;
  /// What follows the name that shows its kind.
  std::string_view content() const;
  static Marker of(Kind kind, std::string_view content);
};

/// The most `data` that a marker can have.
constexpr size_t longest_marker = 65'533;

struct Layout {
  /// The application markers and comments of the first image.
  std::vector<Marker> markers;
  /// Where that ends, and a gain map or a motion photo's clip may begin. 0 if it does not end.
  size_t end = 0;
  int64_t scans = 0;
};

Layout layout_of(std::string_view file);

/// Fills in the colour label and the metadata of `part`, whose channels are known.
void read_markers(const std::vector<Marker>& markers, Part& part);

/// The markers for the resolution, Exif, XMP and colour of `part`. Some may be too long.
std::vector<Marker> markers_for(const Part& part);

}  // namespace glow::jpeg
