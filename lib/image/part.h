#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "image/box.h"
#include "image/colour_space.h"
#include "image/plane.h"

namespace glow {

struct Channel {
  std::string name;
  SampleType type = SampleType::half;
};

/// What a header says about one image in a file. Only EXR files have more than one.
struct Part {
  std::string name;
  Box data;
  Box display;
  double pixel_aspect = 1;
  std::vector<Channel> channels;
  /// The bits in use, where samples are code values.
  int bits = 0;

  ColourSpace colour_space;
  /// The file does not say what its colour space is.
  bool colour_space_assumed = false;
  /// Colour is not multiplied by alpha.
  bool unassociated_alpha = false;
  /// As in Exif: 1 is upright.
  int orientation = 1;

  std::string compression;
  /// Rows are stored in blocks of this many, from the top of the data window.
  int block_rows = 1;
  /// Why this part's pixels cannot be read, or empty.
  std::string unreadable;
  /// What the file holds here that is not read, such as mip levels, or empty.
  std::string unread;

  /// The stereo view of this part, and all the views that channel names may mention.
  std::string view;
  std::vector<std::string> views;
  /// The header's text attributes.
  std::map<std::string, std::string> text;
};

namespace limits {
constexpr int64_t side = 65'536;
constexpr int64_t pixels = int64_t{1} << 29;
constexpr int64_t coordinate = int64_t{1} << 29;
constexpr int64_t channels = 1'024;
constexpr int64_t parts = 256;
}  // namespace limits

/// The window with these corners, both included. Refuses one past the limits, in the name of `what`.
Box checked_window(std::string_view what, int64_t left, int64_t top, int64_t right, int64_t bottom);
/// Refuses a `count` of `things` past `limit`.
void check_count(std::string_view file, int64_t count, int64_t limit, std::string_view things);

}  // namespace glow
