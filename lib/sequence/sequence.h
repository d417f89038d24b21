#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/frames.h"
#include "render/context.h"
#include "render/report.h"
#include "sequence/folder.h"
#include "shot/frame_job.h"

namespace glow {

struct Shard {
  /// From 1.
  int index = 1;
  int count = 1;
};

/// K/N.
Shard parse_shard(std::string_view text);

/// A job whose names may hold frame patterns. A still is a sequence of one, and a folder's images stand in
/// for frames.
class Sequence {
 public:
  /// Empty `frames` are those on disk. Tells the job's guard of its files, which refuses
  /// outputs that would hit an input or each other.
  Sequence(FrameJob job, std::vector<int> frames, Shard shard = {});

  Sequence(Folder folder, Shard shard);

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

 private:
  void find_frames();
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
  /// Of every shard.
  std::vector<int> frames_;
  std::vector<int> gaps_;
  bool is_still_ = false;
  /// This shard's part of the frames or the images.
  Range share_;
};

}  // namespace glow
