#pragma once
// What a movie's file says about itself.

#include "io/animation.h"
#include "movie/coding.h"

namespace glow {

/// Of a name from movie_container(). The other movies are animations, which can be opened as images too.
inline bool is_video(std::string_view container) { return container == "mov" || container == "matroska"; }

/// What a movie holds beside its pictures.
struct OtherStream {
  int index = 0;
  /// As ffprobe names them, such as "audio" and "aac".
  std::string kind;
  std::string codec;
};

struct MovieFacts {
  /// As movie_container() names it.
  std::string container;
  /// Of the pictures' stream. These are ffprobe's words.
  int stream = 0;
  std::string codec;
  std::string profile;
  std::string pixel_format;
  std::string field_order;

  Box frame;
  /// That in which its frames are asked for, which is the nearest to its own.
  Coding coding;
  ColourTags tags;
  /// Its mastering display and light levels, as x265's parameters. Empty if it has none.
  std::string hdr_facts;
  Ratio pixel_aspect;
  /// As in Exif.
  int orientation = 1;
  Timing timing;
  /// The rate that it states.
  Ratio frames_a_second;
  /// It was cut out of a longer one without being encoded again, so a decoder may miss frames before its
  /// first.
  bool starts_abruptly = false;
  bool has_container_crop = false;

  std::vector<OtherStream> others;
  /// Such as a phone's, which an MP4 holds only if it is told to.
  bool has_custom_tags = false;
  std::string stamp;

  bool is_animation() const { return !is_video(container); }
};

/// Asks ffprobe. Throws with its reason for a file that is cut short.
MovieFacts probe(const std::string& path, std::string_view container);

}  // namespace glow
