#pragma once
// What a movie is to be written as.

#include "io/format.h"
#include "movie/probe.h"

namespace glow {

/// One that --codec names.
struct VideoCodec {
  std::string_view name;
  /// As ffprobe has it.
  std::string_view own_name;
  std::string_view extensions;
  /// QUALITY runs from 0 to this, unless that is 0.
  int last_quality;
  int usual_quality;
  int most_bits;
  bool holds_alpha;
};

struct CodecChoice {
  const VideoCodec* codec;
  std::optional<int> quality;
};
/// NAME or NAME:QUALITY.
CodecChoice parse_codec(std::string_view text);

/// A number or a fraction. 23.976 and its kin are the fractions over 1001 that they stand for.
Ratio parse_frame_rate(std::string_view text);

/// What bears on the choice.
struct MovieWishes {
  /// Null unless the beauty is a movie.
  const MovieFacts* source = nullptr;
  /// Of the beauty.
  SampleType source_type = SampleType::uint8;
  /// The result has an alpha; and it is not opaque, or was asked for.
  bool has_alpha = false;
  bool needs_alpha = false;
  std::optional<CodecChoice> codec;
  std::optional<SampleType> type;
};

struct MovieFormat {
  /// For the planning of each frame.
  Format format;
  /// ffmpeg's name for the container, or empty if that does not write it.
  std::string_view muxer;
  /// Null for an animation.
  const VideoCodec* codec = nullptr;
  int quality = 0;
  Coding coding;
};

/// Whether only a movie can have that name.
bool names_a_movie(std::string_view path);

/// By the extension, which is that of a movie, of PNG or of WebP. Throws a usage Error for a codec that it
/// cannot hold.
MovieFormat choose_movie_format(const std::string& path, const MovieWishes& wishes);

}  // namespace glow
