#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "image/part.h"

// Exif, and what else is built of TIFF's directories of tags.
namespace glow {

/// Keeps these Exif `bytes` in `part`, and takes from it the orientation and whatever else the file has not
/// said yet.
void read_exif(std::string_view bytes, Part& part);

/// What a format has no other place for.
struct OnlyInExif {
  bool text = false;
  bool dpi = false;
};

/// The Exif of `part`, made to agree with its orientation and colour, and with what it lacks of `needs`.
/// Empty where there is nothing to say.
std::string exif_for(const Part& part, OnlyInExif needs);

/// Exif `bytes`, in which any size that they state is this one.
std::string with_exif_size(std::string bytes, int width, int height);

/// An MPF `index` for a file whose first image has `first_size` bytes, and whose others have moved by
/// `shift`.
std::string with_images_moved(std::string index, uint64_t first_size, int64_t shift);

/// A tag of a TIFF file, with its values in this machine's byte order.
struct TiffTag {
  uint16_t number;
  int type;
  size_t count;
  std::string values;
};

/// Sets tags of the first image of a TIFF `file` in that byte order. False for a BigTIFF.
bool set_tiff_tags(std::string& file, const std::vector<TiffTag>& more);

/// Whether `text` is a time as Exif, TIFF and EXR spell it: "2020:01:31 12:00:00".
bool is_exif_time(std::string_view text);

}  // namespace glow
