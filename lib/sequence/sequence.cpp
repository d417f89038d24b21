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

/// Such a job's options have been checked against the whole folder.
bool is_of_a_folder(const FrameJob& job) {
  return job.is_one_of_many && !FramePattern::of_input(job.beauty).has_number();
}

void check_movie_options(const MovieOptions& options, const std::vector<std::string>& movies) {
  if (options.codec && std::ranges::none_of(movies, has_video_extension))
    fail_usage("--codec needs an output that is an MP4, MOV, MKV or WebM");
  if (options.frames_a_second && movies.empty())
    fail_usage("--fps needs an output that is a movie or an animation");
}

/// ffmpeg is left to choose, unless fewer threads than cores are wanted.
int threads_for_ffmpeg(const ThreadPool& pool) { return pool.size() < usable_cores() ? pool.size() : 0; }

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

Sequence::Sequence(FrameJob job, std::vector<int> frames, Shard shard, const MovieOptions& movie_options)
    : job_(std::move(job)),
      input_count_(job_.input_names().size()),
      movie_options_(movie_options),
      frames_(std::move(frames)) {
  // Before any file is touched, unless that has to wait until the movies are known.
  const std::vector<std::string> outputs = job_.files_written();
  if (!outputs.empty() && std::ranges::none_of(outputs, names_a_movie) && !is_of_a_folder(job_))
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
  movies_ = MovieInputs(job_, patterns_,
                        !frames_.empty() || std::ranges::any_of(patterns_, &FramePattern::has_number));
  if (frames_.empty()) find_frames();
  if (!movies_.empty()) {
    for (const int frame : frames_) movies_.position_of(frame);
  }
  find_movie_outputs(shard);
  share_ = share_of(is_still_ ? 1 : frames_.size(), shard);
  if (is_still_) check_frame_number(job_);
  announce_names();
}

Sequence::Sequence(Folder folder, Shard shard, const MovieOptions& movie_options)
    : folder_(std::move(folder)), movie_options_(movie_options), share_(share_of(folder_->size(), shard)) {
  std::vector<std::string> outputs;
  // Those of every shard, so that no output replaces the input of another.
  for (size_t index = 0; index < folder_->size(); ++index) {
    const FrameJob one = folder_->job(index);
    announce_files(one, *one.guard);
    std::ranges::copy(one.files_written(), std::back_inserter(outputs));
  }
  std::erase_if(outputs, [](const std::string& output) { return !can_hold_frames(output, true); });
  check_movie_options(movie_options_, outputs);
}

std::vector<int> Sequence::frames() const {
  if (frames_.empty()) return {};
  return {frames_.begin() + share_.begin, frames_.begin() + share_.end};
}

void Sequence::find_movie_outputs(Shard shard) {
  const auto beauty = movies_.named(job_.beauty);
  const auto mask = movies_.named(job_.mask);
  const bool of_an_animation = beauty ? beauty->facts().is_animation()
                                      : mask && mask->facts().is_animation() && !patterns_[0].has_number();
  std::vector<std::string> outputs;
  for (size_t i = input_count_; const std::string& output : job_.files_written()) {
    const bool has_number = patterns_[i++].has_number();
    if (has_number && names_a_movie(output))
      fail_usage("{}: a movie holds all its frames, so its name has no place for their number", output);
    const bool is_movie =
        frames_.size() > 1 ? can_hold_frames(output, of_an_animation) : names_a_movie(output);
    if (has_number || !is_movie) continue;
    if (shard.count > 1)
      fail_usage(
          "--shard: {} is one movie, which cannot be written in parts; write frames, and join them "
          "afterwards",
          output);
    outputs.push_back(output);
    movie_formats_[output] = std::make_shared<Format>(
        plan_movie(output, job_, frames_, movies_, movie_options_, true).format.format);
    job_.sinks[output] = {movie_formats_[output].get()};
  }
  if (is_of_a_folder(job_)) return;
  check_movie_options(movie_options_, outputs);
  if (writes_a_movie()) check_options(job_);
}

std::map<std::string, MoviePlan> Sequence::plan_movies(const ThreadPool& pool) const {
  std::map<std::string, MoviePlan> plans;
  for (const auto& [output, format] : movie_formats_) {
    plans[output] = plan_movie(output, job(0), frames_, movies_, movie_options_, false);
    plans[output].threads = threads_for_ffmpeg(pool);
  }
  return plans;
}

void Sequence::find_frames() {
  if (!movies_.empty()) {
    frames_ = job_.frame ? std::vector{*job_.frame} : movies_.numbers();
    return;
  }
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
    if (!output.has_number() && frames_.size() > 1 && !movie_formats_.contains(output.path(0)))
      fail_usage("{}: would get all {} frames; put #### in its file name", output.path(0), frames_.size());
  }

  FileGuard& guard = *job_.guard;
  bool replaces = false;
  for (size_t index = 0; index < (is_still_ ? 1 : size()); ++index) {
    FrameJob frame = job(index);
    // A movie is written once, and not for each frame.
    const auto is_announced = [&](const std::string& path) {
      return index > 0 && movie_formats_.contains(path);
    };
    std::erase_if(frame.outputs, is_announced);
    if (is_announced(frame.glow_out)) frame.glow_out.clear();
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
  if (!movies_.empty()) return movies_.numbers();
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
  context.pool.few_at_once(frames.size(), movies_.empty() ? jobs_at_once(context.pool) : 1, [&](size_t i) {
    const auto guesses = guesses_of(job_at(frames[i]), true, context);
    const std::scoped_lock lock(mutex);
    if (guesses) padding = std::max(padding, guesses->padding.value_or(0));
  });
  job_.assumed.padding = padding;
}

const Guesses& Sequence::settle_guesses(RenderContext& context) {
  if (is_still_ || folder_ || size() == 0) return job_.assumed;
  movies_.use_threads(threads_for_ffmpeg(context.pool));
  const bool inputs_change = !movies_.empty() || std::ranges::any_of(std::span(patterns_).first(input_count_),
                                                                     &FramePattern::has_number);
  const std::vector<int> frames = known_frames();
  job_.assumed = vote_on_guesses(
      job_.assumed, inputs_change ? frames.size() : 1,
      [&](size_t i, const Guesses& settled) {
        FrameJob sample = job_at(frames[inputs_change ? i : frames.size() / 2]);
        sample.assumed = settled;
        return guesses_of(sample, false, context);
      },
      movies_.empty() ? FrameAccess::random : FrameAccess::forwards);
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
  job.movie_frames = movies_.frames_at(frame);
  for (size_t i = 0; std::string* name : names_in(job)) {
    *name = patterns_[i].path(movies_.number_in(i, frame));
    ++i;
  }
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
