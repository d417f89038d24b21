#include "movie/movie_output.h"

#include "base/error.h"
#include "base/text.h"
#include "io/interleaved.h"
#include "io/module.h"
#include "movie/other_streams.h"
#include "render/pixels/samples.h"

namespace glow {

class MovieOutput::FrameWriter final : public Writer {
 public:
  FrameWriter(const MovieOutput& movie, size_t index, std::shared_ptr<const MovieFrame> original,
              Commit& commit)
      : movie_(movie),
        index_(index),
        original_(std::move(original)),
        commit_(commit),
        planes_(coding().planes(movie.frame_)) {}

  int block_rows() const override { return 1 << coding().shift_y; }
  uint64_t memory_needed() const override { return 2 * Interleaved::bytes_for(movie_.first_); }

  Commit encode(std::span<const Plane> planes) override {
    std::vector<Plane> rgb(planes.begin(), planes.begin() + 3);
    if (coding().has_alpha) rgb.push_back(alpha_of(planes));
    from_rgb(rgb, movie_.first_.data, coding(), original_ ? &original_->coded() : nullptr, planes_);
    return {};
  }

  void finish() override { commit_ = movie_.encoder_->encode(std::move(planes_), index_); }

 private:
  const Coding& coding() const { return movie_.plan_.format.coding; }

  Plane alpha_of(std::span<const Plane> planes) const {
    // Some frames of a sequence may have been saved without it.
    if (planes.size() == 3) return to_type(Plane::filled(1, planes[0].box()), planes[0].type());
    // A GIF's pixel is clear or solid, so a halo can show only as a pattern of them.
    if (movie_.plan_.format.muxer == "gif")
      return to_type(to_float(planes[3]), SampleType::uint8, {.bits = 1, .dither = true});
    return planes[3];
  }

  const MovieOutput& movie_;
  size_t index_;
  std::shared_ptr<const MovieFrame> original_;
  Commit& commit_;
  std::vector<Plane> planes_;
};

MovieOutput::MovieOutput(const std::string& path, MoviePlan plan, bool makes_folders)
    : file_(path, makes_folders), plan_(std::move(plan)) {}

void MovieOutput::start(WriteRequest first, Report& report) {
  const MovieFormat& format = plan_.format;
  first.part.channels = usual_channels(format.coding.plane_count(), format.format.types[0]);
  first.part.metadata.stamp = plan_.stamp;
  first_ = first.part;
  frame_ = first_.data;
  if (format.codec && is_listed("h264,h265", format.codec->name))
    frame_ = {{0, round_up(frame_.width(), 1 << format.coding.shift_x)},
              {0, round_up(frame_.height(), 1 << format.coding.shift_y)}};
  if (frame_ != first_.data)
    report.notes.push_back(
        fmt::format("{}: is {}, with its last pixels repeated, because {} needs an even size", path(),
                    to_text(frame_), format.codec->name));
  for (const std::string& change : changes_to_streams(plan_))
    report.warnings.push_back(fmt::format("{}: {}", path(), change));
  if (format.muxer == "gif" && plan_.frames_a_second.value() > 50.1)
    report.warnings.push_back(fmt::format("{}: players slow down a GIF of over 50 frames a second", path()));

  if (!format.muxer.empty()) {
    encoder_ = start_encoder(plan_, first_, frame_, file_);
  } else {
    const AnimatingModule& module = format.format.plugin == "png" ? png_jpeg_module() : webp_module();
    encoder_ = module.create_animation(first, plan_.timing, file_);
  }
}

std::unique_ptr<Writer> MovieOutput::open_frame(const WriteRequest& request, size_t index,
                                                std::shared_ptr<const MovieFrame> original, Commit& commit) {
  const Part& part = request.part;
  if (part.data != first_.data)
    fail("{}: its frames must have one size, but this one is {} and the first is {}", path(),
         to_text(part.data), to_text(first_.data));
  if (!alike(part.colour_space, first_.colour_space))
    fail(
        "{}: its frames must have one colour space, but this one is {} and the first is {}; state one with "
        "--colorspace",
        path(), part.colour_space.name(), first_.colour_space.name());
  const bool is_same_picture = original && request.origin && request.is_same_picture &&
                               part.orientation == original->parts()[0].orientation;
  return std::make_unique<FrameWriter>(*this, index, is_same_picture ? std::move(original) : nullptr, commit);
}

void MovieOutput::close() {
  encoder_->finish();
  file_.close();
}

std::optional<std::string> stamp_of_movie(const std::string& path) {
  try {
    const std::string_view container = video_container(read_start(path, 12));
    return container.empty() ? open_image(path)->parts()[0].metadata.stamp : probe(path, container).stamp;
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::memory) throw;
    return std::nullopt;
  }
}

}  // namespace glow
