#include "sequence/movies.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/text.h"
#include "look/look_file.h"
#include "shot/inputs.h"
#include "shot/stamp.h"

namespace glow {
namespace {

/// Empty unless that input of the job is to be read as a movie.
std::string_view container_of(const std::string& name, const FrameJob& job, bool wants_frames) {
  if (name != job.beauty && name != job.mask && name != job.protect) return "";
  const std::string_view container = movie_container(name);
  const auto holds_frames = [](const std::string& output) { return can_hold_frames(output, true); };
  // Its first frame is a still like any other, which needs no ffmpeg.
  const std::vector<std::string> outputs = job.files_written();
  const bool is_still =
      job.frame ? job.frame == 1
                : !wants_frames && !outputs.empty() && std::ranges::none_of(outputs, holds_frames);
  return is_still && !is_video(container) ? "" : container;
}

bool has_number(const std::string& name) { return FramePattern(name).has_number(); }

void describe_beauty(const FrameJob& job, MovieWishes& wishes) {
  const Inputs inputs(job, 1);
  const auto alpha = job.assumed.get<AlphaIs>();
  const bool shows_picture = job.show.kind == Show::Kind::result && !job.makes_sheet();
  wishes.source_type = inputs.beauty().type();
  wishes.has_alpha = inputs.beauty().layer->alpha.has_value();
  const bool is_clear =
      alpha ? alpha == AlphaIs::transparency || alpha == AlphaIs::cut_out || alpha == AlphaIs::hiding
            : wishes.has_alpha;
  wishes.needs_alpha = (is_clear || job.look.pad.is_wanted()) && shows_picture;
}

/// Frames keep their times, so one that is left out leaves the one before it showing.
void settle_timing(MoviePlan& plan, const Movie* clock, const std::vector<size_t>& positions,
                   const MovieOptions& options) {
  Timing& timing = plan.timing;
  if (clock) timing.plays = clock->facts().timing.plays;
  if (!clock || options.frames_a_second) {
    plan.frames_a_second = options.frames_a_second.value_or(Ratio{24, 1});
    plan.is_retimed = true;
    timing.tick = {plan.frames_a_second.below, plan.frames_a_second.above};
    timing.times.resize(positions.size() + 1);
    std::ranges::iota(timing.times, 0);
    return;
  }
  const Timing& own = clock->facts().timing;
  const bool is_cut = positions.size() < own.frames();
  const int64_t start = is_cut ? own.times[positions[0]] : 0;
  if (is_cut) plan.cut_from = own.seconds(positions[0]);
  timing.tick = own.tick;
  for (const size_t position : positions) timing.times.push_back(own.times[position] - start);
  timing.times.push_back(own.times[positions.back() + 1] - start);
  plan.frames_a_second = clock->facts().frames_a_second;
  plan.frames_a_second.above *= std::ssize(positions);
  plan.frames_a_second.below *= static_cast<int64_t>(positions.back() - positions[0] + 1);
}

}  // namespace

MovieInputs::MovieInputs(FrameJob job, std::span<const FramePattern> patterns, bool wants_frames) {
  const std::vector<std::string*> names = job.input_names();
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string& name = *names[i];
    if (patterns[i].has_number() || movies_.contains(name)) continue;
    if (const auto container = container_of(name, job, wants_frames); !container.empty())
      movies_[name] = std::make_shared<Movie>(name, container);
  }
  if (!empty()) line_up(names, patterns);
}

void MovieInputs::line_up(std::span<std::string* const> names, std::span<const FramePattern> patterns) {
  for (size_t i = 0; i < names.size(); ++i) {
    const auto movie = named(*names[i]);
    // A pattern that follows another has that one's numbers.
    if (!movie && (!patterns[i].has_number() || (!leader_.empty() && !named(leader_)))) continue;
    std::vector<int> numbers = movie ? std::vector<int>(movie->frames()) : patterns[i].frames_on_disk();
    if (movie) std::ranges::iota(numbers, 1);
    if (numbers.empty()) fail("{}: no frames of that name are on disk", *names[i]);
    if (leader_.empty()) {
      leader_ = *names[i];
      numbers_ = numbers;
    }
    if (numbers.size() != numbers_.size())
      fail("{}: has {} frame{}, but {} has {}", *names[i], numbers.size(), numbers.size() == 1 ? "" : "s",
           leader_, numbers_.size());
    if (!movie) own_numbers_[i] = std::move(numbers);
  }
}

std::shared_ptr<Movie> MovieInputs::named(const std::string& name) const {
  const auto found = movies_.find(name);
  return found == movies_.end() ? nullptr : found->second;
}

size_t MovieInputs::position_of(int frame) const {
  const auto found = std::ranges::lower_bound(numbers_, frame);
  if (found == numbers_.end() || *found != frame)
    fail_usage("{}: has no frame {}; its frames are {}", leader_, frame, frames_text(numbers_));
  return found - numbers_.begin();
}

int MovieInputs::number_in(size_t input, int frame) const {
  return own_numbers_.contains(input) ? own_numbers_.at(input)[position_of(frame)] : frame;
}

FramesByName MovieInputs::frames_at(int frame) const {
  FramesByName frames;
  for (const auto& [name, movie] : movies_) frames[name] = movie->frame(position_of(frame));
  return frames;
}

void MovieInputs::use_threads(int threads) const {
  for (const auto& [name, movie] : movies_) movie->threads = threads;
}

bool involves_a_movie(const FrameJob& job) {
  const std::vector<std::string> outputs = job.files_written();
  const bool wants_frames = std::ranges::any_of(outputs, has_number);
  return std::ranges::any_of(outputs, names_a_movie) ||
         std::ranges::any_of(job.files_read(), [&](const std::string& name) {
           return !container_of(name, job, wants_frames).empty();
         });
}

bool can_hold_frames(const std::string& output, bool of_an_animation) {
  return names_a_movie(output) ||
         is_listed(of_an_animation ? ".apng,.webp,.png" : ".apng,.webp", extension_of(output));
}

MoviePlan plan_movie(const std::string& output, const FrameJob& job, const std::vector<int>& frames,
                     const MovieInputs& inputs, const MovieOptions& options, bool is_check) {
  MoviePlan plan{.source = inputs.named(job.beauty), .has_view = job.viewing.has_view()};
  MovieWishes wishes{
      .source = plan.source ? &plan.source->facts() : nullptr, .codec = options.codec, .type = job.type};
  if (!is_check) describe_beauty(job, wishes);
  if (job.alpha == AlphaChoice::keep) wishes.needs_alpha = true;
  if (job.alpha == AlphaChoice::opaque || output == job.glow_out)
    wishes.has_alpha = wishes.needs_alpha = false;
  plan.format = choose_movie_format(output, wishes);
  if (is_check) return plan;

  const auto clock = plan.source ? plan.source : inputs.named(job.mask);
  std::vector<size_t> positions(std::max<size_t>(frames.size(), 1));
  if (clock)
    std::ranges::transform(frames, positions.begin(), [&](int frame) { return inputs.position_of(frame); });
  settle_timing(plan, clock.get(), positions, options);
  plan.stamp =
      stamp_for(job, output,
                fmt::format("\n{}\n{} {} {} {}", to_look_file(job.look), frames_text(frames),
                            plan.format.format.name, plan.format.quality, plan.frames_a_second.value()));
  return plan;
}

}  // namespace glow
