#include "job/sequence.h"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <mutex>
#include <numeric>

#include "base/error.h"
#include "base/machine.h"
#include "base/text.h"
#include "job/frame.h"
#include "look/values.h"

namespace glow {
namespace {

/// The job's file names: those that it reads, then those that it writes.
std::vector<std::string*> names_in(FrameJob& job) {
  std::vector<std::string*> names = job.input_names();
  std::ranges::copy(job.output_names(), std::back_inserter(names));
  return names;
}

std::vector<int> gaps_in(const std::vector<int>& frames) {
  int64_t step = 0;
  for (size_t i = 1; i < frames.size(); ++i) step = std::gcd(step, int64_t{frames[i]} - frames[i - 1]);
  std::vector<int> gaps;
  for (size_t i = 1; i < frames.size(); ++i) {
    for (int64_t frame = frames[i - 1] + step; frame < frames[i] && gaps.size() < most_frames;
         frame += step) {
      gaps.push_back(static_cast<int>(frame));
    }
  }
  return gaps;
}

FrameResult run_one(FrameResult result, bool skip_existing, Workshop& workshop) {
  Stopwatch clock;
  try {
    if (skip_existing && is_done(result.job)) {
      result.status = FrameResult::Status::skipped;
    } else {
      result.report = run_frame(result.job, workshop);
    }
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::failure) throw;
    result.status = FrameResult::Status::failed;
    result.error = error.what();
  }
  result.seconds = clock.lap();
  return result;
}

/// One frame to a thread wastes nothing on waiting. Threads with no frame of their own help with the others'
/// bands.
size_t frames_at_once(const Sequence& sequence, const ThreadPool& pool) {
  constexpr uint64_t reserved_descriptors = 16;
  const FrameJob job = sequence.job(0);
  const uint64_t descriptors = job.files_read().size() + job.files_written().size() + 1;
  const uint64_t affordable =
      (std::max(usable_descriptors(), reserved_descriptors) - reserved_descriptors) / descriptors;
  return std::clamp<size_t>(affordable, 1, std::min<size_t>(pool.size(), sequence.size()));
}

}  // namespace

Shard parse_shard(std::string_view text) {
  const auto halves = split(text, '/');
  if (halves.size() != 2) fail_usage("'{}' is not of the form K/N", text);
  const int count = parse_integer(halves[1], 1);
  return {parse_integer(halves[0], 1, count), count};
}

Sequence::Sequence(FrameJob job, std::vector<int> frames, Shard shard)
    : job_(std::move(job)), input_count_(job_.files_read().size()), frames_(std::move(frames)) {
  check_options(job_);
  // Beside an input such as "take#2.exr", an output's "#" is a letter too.
  bool has_literal_input = false;
  for (const std::string* name : names_in(job_)) {
    if (patterns_.size() < input_count_) {
      patterns_.push_back(FramePattern::of_input(*name));
      has_literal_input =
          has_literal_input || patterns_.back().has_number() != FramePattern(*name).has_number();
    } else {
      patterns_.push_back(has_literal_input && frames_.empty() ? FramePattern::literal(*name)
                                                               : FramePattern(*name));
    }
  }
  if (frames_.empty()) find_frames();
  check_names();

  const auto boundary = [&](size_t count, int64_t part) {
    return static_cast<ptrdiff_t>((count * part + shard.count - 1) / shard.count);
  };
  still_count_ = boundary(1, shard.index) - boundary(1, shard.index - 1);
  frames_ = {frames_.begin() + boundary(frames_.size(), shard.index - 1),
             frames_.begin() + boundary(frames_.size(), shard.index)};
}

void Sequence::find_frames() {
  const size_t first = std::ranges::find_if(patterns_, &FramePattern::has_number) - patterns_.begin();
  is_still_ = first == patterns_.size();
  if (is_still_) return;
  const std::string& name = *names_in(job_)[first];
  if (job_.frame) {
    frames_ = {*job_.frame};
    return;
  }
  if (first >= input_count_)
    fail_usage("{}: has a place for a frame number, but no input has; give --frames", name);
  frames_ = patterns_[first].frames_on_disk();
  if (frames_.empty()) fail("{}: no frames of that name are on disk", name);
  if (frames_.size() > most_frames)
    fail("{}: {} frames are past the limit of {}", name, frames_.size(), most_frames);
  gaps_ = gaps_in(frames_);
}

void Sequence::check_names() const {
  std::vector<std::string> read;
  std::vector<std::string> written;
  for (size_t i = 0; i < patterns_.size(); ++i) {
    std::vector<std::string>& paths = i < input_count_ ? read : written;
    if (patterns_[i].has_number()) {
      for (const int frame : frames_) paths.push_back(patterns_[i].path(frame));
      continue;
    }
    paths.push_back(patterns_[i].path(0));
    if (i >= input_count_ && frames_.size() > 1) {
      fail_usage("{}: would get all {} frames; put #### in its file name", paths.back(), frames_.size());
    }
  }
  check_collisions(read, written);
}

FrameJob Sequence::job(size_t index) const {
  FrameJob job = job_;
  if (is_still_) return job;
  job.frame = frames_[index];
  for (size_t i = 0; std::string* name : names_in(job)) *name = patterns_[i++].path(*job.frame);
  return job;
}

bool is_done(const FrameJob& job) {
  // An empty file is some other tool's placeholder. Our own are whole, or are not there.
  return std::ranges::all_of(job.files_written(), [](const std::string& path) {
    std::error_code error;
    return std::filesystem::file_size(path, error) > 0 && !error;
  });
}

void run_sequence(const Sequence& sequence, bool skip_existing, Workshop& workshop,
                  const std::function<void(FrameResult)>& on_result) {
  if (sequence.size() == 0) return;
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  workshop.pool.for_each(frames_at_once(sequence, workshop.pool), [&](size_t) {
    try {
      for (size_t index = next++; index < sequence.size(); index = next++) {
        FrameResult result = run_one({index, sequence.job(index)}, skip_existing, workshop);
        const std::scoped_lock lock(mutex);
        on_result(std::move(result));
      }
    } catch (...) {
      next = sequence.size();
      throw;
    }
  });
}

}  // namespace glow
