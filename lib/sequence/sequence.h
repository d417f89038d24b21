#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/frames.h"
#include "render/context.h"
#include "render/report.h"
#include "sequence/folder.h"
#include "sequence/movies.h"
#include "shot/frame_job.h"

namespace glow {

struct Shard {
  /// From 1.
  int index = 1;
  int count = 1;
};

/// K/N.
Shard parse_shard(std::string_view text);

/// A job whose names may hold frame patterns. A still is a sequence of one, a movie is one in a single file,
/// and a folder's images stand in for frames.
class Sequence {
 public:
  /// Empty `frames` are those on disk. Tells the job's guard of its files, which refuses
  /// outputs that would hit an input or each other. A job with no outputs is only to be looked at.
  Sequence(FrameJob job, std::vector<int> frames, Shard shard = {}, const MovieOptions& movie_options = {});

  Sequence(Folder folder, Shard shard, const MovieOptions& movie_options);

  /// Makes each guess once for all the frames, from a few of those on disk: the same few whichever are to be
  /// run. Automatic padding is measured on them all.
  const Guesses& settle_guesses(RenderContext& context);

  bool is_still() const { return is_still_; }
  /// Null unless the jobs are a folder's.
  const Folder* folder() const { return folder_ ? &*folder_ : nullptr; }
  size_t size() const { return share_.size(); }
  std::vector<int> frames() const;
  /// Frames that are not on disk, between evenly spaced ones that are.
  const std::vector<int>& gaps() const { return gaps_; }
  FrameJob job(size_t index) const;
  size_t jobs_at_once(const ThreadPool& pool) const;

  /// Whether any input or output is a movie, whose frames must then be taken in order.
  bool has_movies() const { return !movies_.empty() || writes_a_movie(); }
  bool writes_a_movie() const { return !movie_formats_.empty(); }
  const MovieOptions& movie_options() const { return movie_options_; }
  /// For each output that is a movie, once the guesses are settled.
  std::map<std::string, MoviePlan> plan_movies(const ThreadPool& pool) const;

 private:
  void find_frames();
  void find_movie_outputs(Shard shard);
  void announce_names() const;
  /// Those on disk, of the first input that has a number. With none, those that were asked for.
  std::vector<int> known_frames() const;
  void settle_padding(RenderContext& context);
  FrameJob job_at(int frame) const;

  FrameJob job_;
  /// For the job's names, inputs first.
  std::vector<FramePattern> patterns_;
  size_t input_count_ = 0;
  std::optional<Folder> folder_;
  MovieOptions movie_options_;
  MovieInputs movies_;
  /// By output. They are good only for checking options, because the real ones depend on the guesses.
  std::map<std::string, std::shared_ptr<const Format>> movie_formats_;
  /// Of every shard.
  std::vector<int> frames_;
  std::vector<int> gaps_;
  bool is_still_ = false;
  /// This shard's part of the frames or the images.
  Range share_;
};

}  // namespace glow
