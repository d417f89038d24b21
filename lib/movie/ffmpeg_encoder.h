#pragma once

#include "io/output_file.h"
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

/// For frames that `part` describes, whose planes cover `frame`. `plan` and `file` must outlive it.
std::unique_ptr<FrameEncoder> start_encoder(const MoviePlan& plan, const Part& part, const Box& frame,
                                            OutputFile& file);

/// What becomes of the source's streams other than its pictures, where they are not simply kept.
std::vector<std::string> changes_to_streams(const MoviePlan& plan);

}  // namespace glow
