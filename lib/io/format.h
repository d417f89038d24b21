#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "image/colour_space.h"
#include "image/plane.h"

namespace glow {

struct Codec {
  std::string_view name;
  bool lossless = true;
  /// What NAME:LEVEL may be. Takes no level where both are 0.
  int lowest_level = 0;
  int highest_level = 0;
};

/// What a file format can hold.
struct Format {
  enum class Alpha { none, associated, unassociated, either };
  /// How it says what its colours are.
  enum class Label { none, header, profile, profile_or_cicp, cicp, cicp_but_no_hdr, dpx_code };

  std::string_view name;
  /// As OpenImageIO names its plugins.
  std::string_view plugin;
  std::string_view extensions;
  /// The first is for a beauty whose own type is not here and has no nearer match. Empty if it is only read.
  std::vector<SampleType> types;
  Alpha alpha;
  Label label;
  int longest_side;
  bool holds_grey;
  bool holds_orientation;
  /// The first is the default.
  std::vector<Codec> codecs;
  /// Its frames are always handed over in the first of its types.
  bool is_movie = false;

  bool is_exr() const { return plugin == "openexr"; }
  bool holds(SampleType type) const;
  /// Whether a file can say that it is in `space`, or is taken to be so without saying.
  bool can_label(const ColourSpace& space) const;
  const Codec* find_codec(std::string_view codec) const;
};

std::span<const Format> formats();
const Format& format_named(std::string_view plugin);
/// By the extension, in any letter case. Null for an unknown one.
const Format* format_for(std::string_view path);
/// Whether the extension is that of MP4, QuickTime, Matroska or WebM, which are not among the formats.
bool has_video_extension(std::string_view path);
/// In lower case, with its dot.
std::string extension_of(std::string_view path);
/// As format_for(), with a usage Error for one that cannot be written.
const Format& output_format_for(std::string_view path);

struct Compression {
  std::string name;
  std::optional<int> level;
};

/// NAME or NAME:LEVEL.
Compression parse_compression(std::string_view text);

}  // namespace glow
