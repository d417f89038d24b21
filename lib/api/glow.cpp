#include "glow/glow.h"

#include "base/error.h"
#include "image/strided.h"
#include "look/builtin.h"
#include "shot/frame.h"
#include "shot/glow_pass.h"
#include "shot/load_look.h"

namespace glow {
namespace {

class MemoryReader final : public Reader {
 public:
  MemoryReader(const ImageView& image, const std::string& name)
      : Reader(name, format_named("openexr")), image_(image) {
    if (!image.pixels) fail("{}: its pixels are null", name);
    if (image.channels < 1 || image.channels > 4)
      fail("{}: has {} channels, not 1 to 4", name, image.channels);
    const SampleType type = image.type == PixelType::half ? SampleType::half : SampleType::float32;
    Part& part = parts_.emplace_back();
    part.data = part.display =
        checked_window(name, 0, 0, int64_t{image.width} - 1, int64_t{image.height} - 1);
    part.channels = usual_channels(image.channels, type);

    if (image_.channel_stride == 0) image_.channel_stride = size_of(type);
    if (image_.pixel_stride == 0) image_.pixel_stride = size_of(type) * image.channels;
    if (image_.row_stride == 0) image_.row_stride = image_.pixel_stride * image.width;
  }

  std::vector<Plane> read(size_t /*part*/, std::span<const size_t> channels, Range rows) const override {
    const Part& part = parts_[0];
    std::vector<Plane> planes;
    for (const size_t channel : channels) {
      const Plane& plane =
          planes.emplace_back(part.channels[channel].type, Box{part.data.x, overlap(part.data.y, rows)});
      copy_samples(place(channel, plane.box().y.begin), plane);
    }
    return planes;
  }

  void write(const RgbPlanes& colour) const {
    for (size_t c = 0; c < (image_.channels < 3 ? 1U : 3U); ++c) {
      const Plane& plane = colour[image_.channels < 3 ? 1 : c];
      copy_samples(plane, place(c, plane.box().y.begin));
    }
  }

 private:
  Strided place(size_t channel, int y) const {
    return {static_cast<std::byte*>(image_.pixels) + y * image_.row_stride +
                static_cast<ptrdiff_t>(channel) * image_.channel_stride,
            image_.pixel_stride, image_.row_stride};
  }

  ImageView image_;
};

FrameJob job_for(const Options& options) {
  std::vector<Setting> settings;
  settings.reserve(options.settings.size());
  for (const auto& [name, value] : options.settings) settings.push_back({&find_field(name), value, name});
  const Look look = with_settings(load_look(options.look), settings);
  check_conflicts(settings, look);
  return {.look = look, .device = parse_device(options.device)};
}

}  // namespace

struct Glow::State {
  explicit State(const Options& options)
      : look_name(options.look), job(job_for(options)), workshop(options.threads) {}

  std::string look_name;
  FrameJob job;
  Workshop workshop;
};

Glow::Glow(const Options& options) : state_(std::make_unique<State>(options)) {}
Glow::~Glow() = default;
Glow::Glow(Glow&&) noexcept = default;
Glow& Glow::operator=(Glow&&) noexcept = default;

std::vector<std::string> Glow::apply(const ImageView& beauty, const std::optional<ImageView>& mask,
                                     std::optional<int> frame) const {
  FrameJob job = state_->job;
  job.beauty = "the beauty";
  job.frame = frame;
  check_frame_number(job);
  const auto pixels = std::make_shared<MemoryReader>(beauty, job.beauty);
  Inputs inputs(job, pixels, mask ? std::make_shared<MemoryReader>(*mask, "the mask") : nullptr);
  // Reading it again is as quick as keeping it.
  inputs.stop_keeping();
  Report report;
  GlowPass pass(inputs, job, job.look, job.show, state_->workshop, report);
  pass.spread(report);

  // A band that looks beyond its own rows must not find its neighbours' glow there.
  const bool looks_around = pass.source().margin() > 0;
  std::vector<RgbPlanes> waiting;
  pass.for_each_band(1, report, [&](Band& band) -> Commit {
    RgbPlanes shown = pass.picture(band, false).shown;
    if (looks_around) return [&waiting, shown] { waiting.push_back(shown); };
    pixels->write(shown);
    return {};
  });
  for (const RgbPlanes& shown : waiting) pixels->write(shown);
  return report.warnings;
}

std::vector<std::string> Glow::apply_to_files(const std::string& beauty, const std::string& mask,
                                              const std::string& output, std::optional<int> frame) const {
  FrameJob job = state_->job;
  job.beauty = beauty;
  job.mask = mask;
  job.outputs = {output};
  job.frame = frame;
  FileGuard guard;
  job.guard = &guard;
  if (!find_builtin_look(state_->look_name)) guard.will_read(state_->look_name);
  announce_files(job, guard);
  return run_frame(job, state_->workshop).warnings;
}

}  // namespace glow
