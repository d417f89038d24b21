#include "sequence/sequence.h"

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <numeric>

#include "base/error.h"
#include "base/os/machine.h"
#include "base/parse.h"
#include "base/text.h"
#include "render/reading/guess_vote.h"
#include "shot/start_frame.h"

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

/// Absent for a frame that cannot be read, which will be reported if it is run.
std::optional<Guesses> guesses_of(FrameJob job, bool with_padding, RenderContext& context) {
  try {
    for (GlowSettings& glow : job.look.glows) glow.source.allow_unmatched = true;
    Inputs inputs(job, context.pool.size());
    for (Report unread; const Look& look : job.looks()) read_inputs(inputs, job, look, context, unread);
    if (with_padding) glow::settle_padding(inputs, job, context);
    return inputs.guesses();
  } catch (const Error& error) {
    // A frame that lacks memory only beside others would be written later, with too little padding.
    if (error.kind() == Error::Kind::usage || (with_padding && error.kind() == Error::Kind::memory)) throw;
    return std::nullopt;
  }
}

Range share_of(size_t count, Shard shard) {
  const auto boundary = [&](size_t part) {
    return static_cast<int>((count * part + shard.count - 1) / shard.count);
  };
  return {boundary(shard.index - 1), boundary(shard.index)};
}

}  // namespace

Shard parse_shard(std::string_view text) {
  const auto halves = split(text, '/');
  if (halves.size() != 2) fail_usage("'{}' is not of the form K/N", text);
  const int count = parse_integer(halves[1], 1);
  return {parse_integer(halves[0], 1, count), count};
}

Sequence::Sequence(FrameJob job, std::vector<int> frames, Shard shard)
    : job_(std::move(job)), input_count_(job_.input_names().size()), frames_(std::move(frames)) {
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

  share_ = share_of(is_still_ ? 1 : frames_.size(), shard);
  if (is_still_) check_frame_number(job_);
  announce_names();
}

Sequence::Sequence(Folder folder, Shard shard)
    : folder_(std::move(folder)), share_(share_of(folder_->size(), shard)) {
  // Those of every shard, so that no output replaces the input of another.
  for (size_t index = 0; index < folder_->size(); ++index) {
    const FrameJob one = folder_->job(index);
    announce_files(one, *one.guard);
  }
}

std::vector<int> Sequence::frames() const {
  if (frames_.empty()) return {};
  return {frames_.begin() + share_.begin, frames_.begin() + share_.end};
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

void Sequence::announce_names() const {
  for (const FramePattern& output : std::span(patterns_).subspan(input_count_)) {
    if (!output.has_number() && frames_.size() > 1)
      fail_usage("{}: would get all {} frames; put #### in its file name", output.path(0), frames_.size());
  }
  FileGuard& guard = *job_.guard;
  bool replaces = false;
  for (size_t index = 0; index < (is_still_ ? 1 : size()); ++index) {
    const FrameJob frame = job(index);
    announce_files(frame, guard);
    for (std::error_code error; const std::string& path : frame.files_written())
      replaces = replaces || std::filesystem::exists(path, error);
  }
  // An output must not replace the input of a frame that is not being run, either. That can happen only if an
  // output exists already.
  for (const FramePattern& input : std::span(patterns_).first(replaces ? input_count_ : 0)) {
    for (const int frame : input.has_number() ? input.frames_on_disk() : std::vector<int>{})
      guard.will_read(input.path(frame));
  }
}

std::vector<int> Sequence::known_frames() const {
  const auto inputs = std::span(patterns_).first(input_count_);
  const auto numbered = std::ranges::find_if(inputs, &FramePattern::has_number);
  return numbered == inputs.end() ? frames_ : numbered->frames_on_disk();
}

void Sequence::settle_padding(RenderContext& context) {
  const auto is_automatic = [](const Look& look) { return look.pad.is_automatic; };
  if (job_.assumed.padding || std::ranges::none_of(job_.looks(), is_automatic)) return;
  const std::vector<int> frames = known_frames();
  int padding = 0;
  std::mutex mutex;
  context.pool.few_at_once(frames.size(), jobs_at_once(context.pool), [&](size_t i) {
    const auto guesses = guesses_of(job_at(frames[i]), true, context);
    const std::scoped_lock lock(mutex);
    if (guesses) padding = std::max(padding, guesses->padding.value_or(0));
  });
  job_.assumed.padding = padding;
}

const Guesses& Sequence::settle_guesses(RenderContext& context) {
  if (is_still_ || folder_ || size() == 0) return job_.assumed;
  const bool inputs_change =
      std::ranges::any_of(std::span(patterns_).first(input_count_), &FramePattern::has_number);
  const std::vector<int> frames = known_frames();
  job_.assumed =
      vote_on_guesses(job_.assumed, inputs_change ? frames.size() : 1, [&](size_t i, const Guesses& settled) {
        FrameJob sample = job_at(frames[inputs_change ? i : frames.size() / 2]);
        sample.assumed = settled;
        return guesses_of(sample, false, context);
      });
  settle_padding(context);
  return job_.assumed;
}

FrameJob Sequence::job(size_t index) const {
  if (is_still_) return job_;
  return folder_ ? folder_->job(share_.begin + index) : job_at(frames_[share_.begin + index]);
}

FrameJob Sequence::job_at(int frame) const {
  FrameJob job = job_;
  job.frame = frame;
  for (size_t i = 0; std::string* name : names_in(job)) *name = patterns_[i++].path(frame);
  return job;
}

// One frame to a thread wastes nothing on waiting. Threads with no frame of their own help with the others'
// bands. The outputs of as many frames again may still be open, on their way to the disk.
size_t Sequence::jobs_at_once(const ThreadPool& pool) const {
  const FrameJob first = job(0);
  return affordable_tasks(std::min<size_t>(pool.size(), size()),
                          first.files_read().size() + 2 * first.files_written().size() + 1);
}

}  // namespace glow
