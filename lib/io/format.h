#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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

  std::string_view name;
  /// OpenImageIO's name for it.
  std::string_view plugin;
  std::string_view extensions;
  /// The first is for a beauty whose own type is not here and has no nearer match.
  std::vector<SampleType> types;
  Alpha alpha;
  bool holds_grey;
  bool holds_orientation;
  /// The first is the default.
  std::vector<Codec> codecs;

  bool is_exr() const { return plugin == "openexr"; }
  bool holds(SampleType type) const;
  const Codec* find_codec(std::string_view codec) const;
};

std::span<const Format> formats();
const Format& exr_format();
/// By the extension, in any letter case. Null for an unknown one.
const Format* format_for(std::string_view path);
/// The same, with a usage Error for an unknown one.
const Format& output_format_for(std::string_view path);

struct Compression {
  std::string name;
  std::optional<int> level;
};

/// NAME or NAME:LEVEL.
Compression parse_compression(std::string_view text);

}  // namespace glow
