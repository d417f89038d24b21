#pragma once

#include "movie/movie.h"
#include "movie/movie_format.h"

namespace glow {

/// All that is settled about a movie before its first frame is written.
struct MoviePlan {
  MovieFormat format;
  Timing timing;
  Ratio frames_a_second;
  /// The beauty's, whose sound and tags are kept. Null if that is no movie.
  std::shared_ptr<const Movie> source;
  /// Where only a part of the source is wanted, the second at which that starts.
  std::optional<double> cut_from;
  /// The frames have other times than they had, so the sound no longer fits them.
  bool is_retimed = false;
  /// The picture is no longer in the source's colour space, nor in one that the user has stated for it.
  bool has_view = false;
  std::string stamp;
  /// For ffmpeg. 0 is as many as it likes.
  int threads = 0;
};

}  // namespace glow
