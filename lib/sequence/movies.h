#pragma once
// Which of a job's names are movies, and how their frames line up with those of its patterns.

#include "io/frames.h"
#include "movie/movie_plan.h"
#include "shot/frame_job.h"

namespace glow {

struct MovieOptions {
  std::optional<CodecChoice> codec;
  std::optional<Ratio> frames_a_second;
};

/// A job's inputs that are movies. Where there are any, the first input that has frames gives them their
/// numbers, and the frames of a movie go with those of any other input by their order.
class MovieInputs {
 public:
  MovieInputs() = default;
  /// `patterns` are those of the job's input names. An animation counts only if more than a still is wanted
  /// of it.
  MovieInputs(FrameJob job, std::span<const FramePattern> patterns, bool wants_frames);

  bool empty() const { return movies_.empty(); }
  /// Null unless that input is a movie.
  std::shared_ptr<Movie> named(const std::string& name) const;
  const std::vector<int>& numbers() const { return numbers_; }
  /// Counted from 0. Throws a usage Error for a number that is not among them.
  size_t position_of(int frame) const;
  /// The number that the pattern of that input has for `frame`.
  int number_in(size_t input, int frame) const;
  FramesByName frames_at(int frame) const;
  /// For ffmpeg.
  void use_threads(int threads) const;

 private:
  void line_up(std::span<std::string* const> names, std::span<const FramePattern> patterns);
  std::map<std::string, std::shared_ptr<Movie>> movies_;
  std::string leader_;
  std::vector<int> numbers_;
  /// By input, for patterns that follow a movie.
  std::map<size_t, std::vector<int>> own_numbers_;
};

/// Whether a job whose names hold no pattern has to be run as a sequence.
bool involves_a_movie(const FrameJob& job);

/// Whether an output with no place for a frame number can take many frames. A PNG can only those of an
/// animation, because beside a sequence its name is far likelier to lack its number.
bool can_hold_frames(const std::string& output, bool of_an_animation);

/// For an output of `frames`. The job is that of the first, and its guesses are settled unless this is only a
/// check.
MoviePlan plan_movie(const std::string& output, const FrameJob& job, const std::vector<int>& frames,
                     const MovieInputs& inputs, const MovieOptions& options, bool is_check);

}  // namespace glow
