#include "render/memory/memory_renderer.h"

#include "render/memory/pixel_stream.h"

namespace glow {
namespace {

constexpr const char* beauty_name = "the beauty";
constexpr const char* mask_name = "the mask";

void check_beside_beauty(const Pixels& pixels, std::string_view name, const Pixels& beauty) {
  if (pixels.box != beauty.box)
    fail("{}: is {} but the beauty is {}", name, to_text(pixels.box), to_text(beauty.box));
  if (pixels.first.gpu != beauty.first.gpu) fail("{}: is not on the same device as the beauty", name);
  if (pixels.overlaps_itself()) fail("{}: its strides make its samples overlap", name);
  if (pixels.first.gpu && !pixels.suits_kernels())
    fail("{}: on a GPU its samples must be aligned to their size, and lie within 2^31 samples of each other",
         name);
}

GlowPictures pictures_for(const SourceSettings& source, const PixelStream& beauty,
                          const std::optional<PixelStream>& mask) {
  GlowPictures pictures;
  if (source.full_frame) return pictures;
  if (!source.cryptos.empty()) fail("--crypto: only files have a Cryptomatte");
  if (!source.ids.empty()) {
    if (!mask) fail("--id: needs a mask that holds the objects' numbers");
    pictures.index_pass = mask->picture();
    pictures.index_pass_name = mask_name;
  }
  if (!source.mask_channel.empty()) {
    pictures.mask = (mask ? *mask : beauty).channel(source.mask_channel);
    pictures.mask_kind = GlowPictures::MaskKind::channel;
  } else if (mask && source.ids.empty()) {
    pictures.mask = mask->picture();
  }
  return pictures;
}

/// Whether the compositor can go straight from the beauty to the output.
bool needs_no_conversion(const Pixels& beauty, const Pixels& output, const Device& device) {
  if (is_coded(beauty.type) || beauty.type != output.type || beauty.channels < 3 ||
      beauty.channels != output.channels)
    return false;
  if (beauty.first.gpu) return true;
  return device.is_cpu() &&
         ((beauty.is_planar() && output.is_planar()) || (beauty.is_interleaved() && output.is_interleaved()));
}

/// Whether writing one band of the output could change what another band has yet to read.
bool disturbs(const Pixels& output, const Pixels& input, const Plan& plan) {
  const bool reads_around = plan.margin() > 0 && std::get<Composite>(plan.nodes[plan.result].operation).drain;
  return output.may_overlap(input) &&
         (reads_around || (!input.is_part_of(output) && !output.is_part_of(input)));
}

/// Writes the result straight from the beauty.
void composite_band(const Frame& frame, Band& band, const Pixels& beauty, const Pixels& output) {
  frame.graph(band).composite(frame.plan().result, beauty, output);
  const bool has_alpha_left =
      output.channels == 4 && output != beauty && (output.first.gpu || !output.is_interleaved());
  if (has_alpha_left)
    copy_channel(beauty.rows(band.rows()).slice({3, 4}), output.rows(band.rows()).slice({3, 4}));
}

/// A plane for each channel of `output`. A grey one gets the green.
std::vector<Plane> encode_band(const ResultBand& rows, const Encoder& encoder, const Pixels& output) {
  const std::array<Plane, 4> rgba = encoder.rgba(rows);
  std::vector<Plane> planes;
  for (int c = 0; c < 3; ++c) {
    if (output.channels >= 3 || c == 1)
      planes.push_back(to_type(rgba.at(c), output.type, {.dither = output.type == SampleType::uint8}));
  }
  if (output.channels % 2 == 0)
    planes.push_back(to_type(rgba[3].empty() ? encoder.opaque(rgba[0].box()) : rgba[3], output.type));
  return planes;
}

Plane copy_of(const Plane& plane) {
  Plane copy = device_of(plane).plane(plane.type(), plane.box());
  copy_channel(Pixels::of(plane), Pixels::of(copy));
  return copy;
}

Encoding encoding_of(const Pixels& output, const Reading& reading) {
  if (!is_coded(output.type)) return {.type = output.type};
  return {.space = srgb_space(),
          .type = output.type,
          .quantisation = {8 * size_of(output.type), output.type == SampleType::uint8},
          .is_straight = true,
          .has_stored_alpha = output.channels % 2 == 0 && reading.alpha && !reading.alpha_is_data};
}

}  // namespace

std::shared_ptr<PreparedPlan> MemoryRenderer::plan_for(const Reading& reading, int frame_number) {
  auto wanted = std::make_tuple(reading.geometry, reading.wiring, is_animated_ ? frame_number : 0);
  std::unique_lock lock(mutex_);
  if (last_plan_ && planned_for_ == wanted) return last_plan_;
  lock.unlock();
  auto plan = std::make_shared<PreparedPlan>(look_, reading, frame_number);
  lock.lock();
  planned_for_ = std::move(wanted);
  return last_plan_ = std::move(plan);
}

Report MemoryRenderer::render_on(const MemoryJob& job, const Device& device, bool may_be_repeated) {
  const PixelStream beauty(beauty_name, job.beauty, device);
  std::optional<PixelStream> mask;
  if (job.mask) mask.emplace(mask_name, *job.mask, device);
  Pictures pictures{.geometry = {job.beauty.box, job.beauty.box},
                    .beauty = beauty.picture(),
                    .may_be_glow_map = !is_coded(job.beauty.type),
                    .mask_name = mask ? mask_name : "",
                    .block_rows = beauty.facts().block_rows,
                    .is_on_gpu = job.beauty.first.gpu != nullptr};
  for (const GlowSettings& glow : look_.glows) {
    pictures.glows.push_back(pictures_for(glow.source, beauty, mask));
    if (job.find_images) job.find_images(glow, pictures.geometry, pictures.glows.back());
  }

  Report report{.device = device.info().id()};
  Report* const watcher = pictures.is_on_gpu ? nullptr : &report;
  Guesses guesses;
  const Reading reading =
      read_pictures(pictures, look_, job.frame.value_or(0), guesses, context_.pool, report);
  Frame frame(reading, plan_for(reading, job.frame.value_or(0)), device, context_);
  frame.spread(watcher);

  const auto must_wait_for = [&](const Pixels& input) {
    return may_be_repeated ? job.output.may_overlap(input) : disturbs(job.output, input, frame.plan());
  };
  const bool waits = must_wait_for(job.beauty) || (job.mask && must_wait_for(*job.mask));
  if (!waits && needs_no_conversion(job.beauty, job.output, device)) {
    frame.for_each_band(1, watcher, [&](Band& band) {
      composite_band(frame, band, job.beauty, job.output);
      return Commit();
    });
    return report;
  }

  const Encoder encoder(working_space(pictures.beauty.space, look_.space), encoding_of(job.output, reading));
  std::vector<std::vector<Plane>> waiting;
  frame.for_each_band(1, watcher, [&](Band& band) -> Commit {
    std::vector<Plane> planes = encode_band(frame.result(band, false), encoder, job.output);
    if (!waits) {
      store(planes, job.output);
      return {};
    }
    // Alpha may still be a view of the beauty's own.
    if (job.output.channels % 2 == 0) planes.back() = copy_of(planes.back());
    return [&waiting, planes] { waiting.push_back(planes); };
  });
  for (const std::vector<Plane>& planes : waiting) store(planes, job.output);
  return report;
}

Report MemoryRenderer::render(const MemoryJob& job) {
  check_beside_beauty(job.beauty, beauty_name, job.beauty);
  if (job.mask) check_beside_beauty(*job.mask, mask_name, job.beauty);
  check_beside_beauty(job.output, "the output", job.beauty);
  if (is_animated_ && !job.frame) fail_usage("the look is animated, so it needs a frame number");

  const Device* const holder = job.beauty.first.gpu;
  return with_fallback(beauty_name, holder ? DeviceChoice{} : job.device, [&](const DeviceChoice& choice) {
    const Device& device = holder ? *holder : open_device(choice);
    // If a GPU fails, the CPU must find the inputs as they were.
    return render_on(job, device, choice.automatic && !device.is_cpu());
  });
}

}  // namespace glow
