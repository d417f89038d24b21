#include "movie/movie.h"

#include "base/error.h"
#include "base/os/machine.h"
#include "io/interleaved.h"
#include "io/module.h"
#include "movie/ffmpeg_decoder.h"

namespace glow {
namespace {

const Format& video_format() {
  static const Format format{.name = "movie", .plugin = video_plugin};
  return format;
}

MovieFacts facts_of_webp(const Reader& still) {
  return {.container = "webp",
          .codec = "webp",
          .frame = still.stored().parts()[0].data,
          .coding = {.has_alpha = true},
          .timing = webp_module().timing_of(still.path())};
}

}  // namespace

Movie::Movie(std::string path, std::string_view container) : path_(std::move(path)), watch_(path_) {
  if (container == "gif" && outline_of_gif(path_).is_cut)
    fail("{}: the GIF file is incomplete or damaged: it ends too soon", path_);
  if (!is_video(container)) still_ = open_image(path_);
  facts_ = container == "webp" ? facts_of_webp(*still_) : probe(path_, container);
  if (still_) {
    Timing& timing = facts_.timing;
    timing.plays = still_->parts()[0].plays;
    // Animations state no rate.
    facts_.frames_a_second = {static_cast<int64_t>(frames()) * timing.tick.below,
                              (timing.times.back() - timing.times.front()) * timing.tick.above};
  }
  describe_frames();
}

void Movie::describe_frames() {
  if (still_) {
    const Part& own = still_->parts()[0];
    part_.colour_space = own.was_converted ? srgb_space() : own.colour_space;
    part_.colour_space_assumed = own.colour_space_assumed;
    part_.metadata = own.metadata;
    part_.compression = own.compression;
    part_.pixel_aspect = own.pixel_aspect;
    part_.orientation = own.orientation;
  } else {
    part_.colour_space = facts_.tags.space();
    part_.colour_space_assumed = facts_.tags.transfer == ColourTags::unspecified;
    part_.compression = facts_.codec;
    part_.pixel_aspect = facts_.pixel_aspect.value();
    part_.orientation = facts_.orientation;
  }
  part_.data = part_.display = facts_.frame;
  part_.channels = usual_channels(facts_.coding.plane_count(), facts_.coding.type());
  part_.bits = 8 * size_of(facts_.coding.type());
  part_.unassociated_alpha = true;
}

std::shared_ptr<const MovieFrame> Movie::frame(size_t index) {
  return std::make_shared<MovieFrame>(shared_from_this(), index);
}

std::vector<Plane> Movie::decode(size_t index) {
  const std::scoped_lock lock(mutex_);
  if (error_) std::rethrow_exception(error_);
  try {
    if (!decoder_ || index < next_) {
      require_memory(path_, 4 * Interleaved::bytes_for(part_));
      decoder_.reset();
      const bool is_webp = facts_.container == "webp";
      next_ = is_webp ? 0 : index;
      decoder_ = is_webp ? webp_module().open_animation(path_) : start_decoder(path_, facts_, index, threads);
    }
    std::vector<Plane> planes;
    for (; next_ <= index; ++next_) planes = decoder_->next();
    watch_.check();
    return planes;
  } catch (...) {
    error_ = std::current_exception();
    throw;
  }
}

MovieFrame::MovieFrame(std::shared_ptr<Movie> movie, size_t index)
    : Reader(movie->path_, movie->still_ ? movie->still_->format() : video_format()),
      movie_(std::move(movie)),
      index_(index),
      frame_{movie_->facts_.coding} {
  parts_ = {movie_->part_};
}

void MovieFrame::fetch() const {
  const std::scoped_lock lock(mutex_);
  if (frame_.stored.empty()) frame_.stored = movie_->decode(index_);
}

const CodedFrame& MovieFrame::coded() const {
  const std::scoped_lock lock(mutex_);
  fetch();
  if (frame_.rgb.empty()) frame_.rgb = to_rgb(frame_.stored, frame_.coding);
  return frame_;
}

std::vector<Plane> MovieFrame::read(size_t /*part*/, std::span<const size_t> channels, Range rows) const {
  std::vector<Plane> planes;
  for (const size_t channel : channels)
    planes.push_back(coded().rgb[channel].cropped({parts_[0].data.x, rows}));
  return planes;
}

uint64_t MovieFrame::memory_needed() const { return 2 * Interleaved::bytes_for(parts_[0]); }

}  // namespace glow
