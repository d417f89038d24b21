#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "image/box.h"
#include "image/colour_space.h"
#include "image/metadata.h"
#include "image/plane.h"

namespace glow {

struct Channel {
  std::string name;
  SampleType type = SampleType::half;
};

/// What a header says about one image in a file. EXR and TIFF files may have more than one.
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
  /// A Color Interop ID that only OpenColorIO might know, or empty.
  std::string foreign_label;
  /// Only a reader of the file itself gives a model other than `plain`, which is grey or RGB in
  /// `colour_space`. The others go through the profile there, if it has one.
  enum class Model { plain, profiled, cmyk, lab, unsigned_lab };
  Model model = Model::plain;
  /// The file's own model is another, so its labels do not describe these pixels.
  bool was_converted = false;
  /// Colour is not multiplied by alpha.
  bool unassociated_alpha = false;
  /// The file has a fourth channel without saying that it is alpha.
  bool alpha_is_undeclared = false;
  /// As in Exif: 1 is upright.
  int orientation = 1;

  std::string compression;
  /// Rows are stored in blocks of this many, from the top of the data window.
  int block_rows = 1;
  /// Why this part's pixels cannot be read, or empty.
  std::string unreadable;
  /// What the file holds here that is not read.
  bool has_mip_levels = false;
  bool has_more_frames = false;
  /// How often those are shown. 0 is for ever.
  int plays = 0;
  /// Or any other image that a JPEG's index lists.
  bool has_gain_map = false;

  /// The stereo view of this part, and all the views that channel names may mention.
  std::string view;
  std::vector<std::string> views;
  /// An EXR header's text attributes.
  std::map<std::string, std::string> text;
  Metadata metadata;

  bool is_grey() const { return channels[0].name == "Y"; }
};

/// Y, Y A, R G B or R G B A.
std::vector<Channel> usual_channels(size_t count, SampleType type);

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
