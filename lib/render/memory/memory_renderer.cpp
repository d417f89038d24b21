#include "render/memory/memory_renderer.h"

#include <ranges>
#include "render/halo.h"
#include "render/memory/pixel_stream.h"

namespace glow {
namespace {

constexpr const char* beauty_name = "the beauty";
constexpr const char* mask_name = "the mask";
constexpr const char* depth_name = "the depth";
constexpr const char* holdout_name = "the holdout";

/// Those beside the beauty, with their names.
std::vector<std::pair<const char*, Pixels>> passes_of(const MemoryJob& job) {
  std::vector<std::pair<const char*, Pixels>> passes;
  for (const auto& [name, pixels] :
       {std::pair{mask_name, job.mask}, {depth_name, job.depth}, {holdout_name, job.holdout}}) {
    if (pixels) passes.emplace_back(name, *pixels);
  }
  return passes;
}

void check_size(const Box& box, std::string_view name, const Box& wanted, bool is_padded = false) {
  if (!box.same_size(wanted))
    fail("{}: is {} but the beauty is {}{}", name, to_text(box), to_text(at_origin(wanted)),
         is_padded ? " with its padding" : "");
}

void check_beside_beauty(const Pixels& pixels, std::string_view name, const Pixels& beauty) {
  if (pixels.first.gpu != beauty.first.gpu) fail("{}: is not on the same device as the beauty", name);
  if (pixels.overlaps_itself()) fail("{}: its strides make its samples overlap", name);
  if (pixels.first.gpu && !pixels.suits_kernels())
    fail("{}: on a GPU its samples must be aligned to their size, and lie within 2^31 samples of each other",
         name);
}

GlowPictures pictures_for(const SourceSettings& source, const PixelStream& beauty,
                          const std::optional<PixelStream>& mask) {
  GlowPictures pictures;
  if (!source.excluded.empty()) fail("--exclude: only files have a Cryptomatte");
  if (source.ignores_masks()) return pictures;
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
  const bool reads_around = plan.margin > 0 && std::get<Composite>(plan.nodes[plan.result].operation).drain;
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

Encoding encoding_of(const MemoryJob& job, const Reading& reading) {
  const Pixels& output = job.output;
  if (!is_coded(output.type)) return {.type = output.type};
  return {.space = job.view ? job.view->display : srgb_space(),
          .type = output.type,
          .quantisation = {8 * size_of(output.type), output.type == SampleType::uint8},
          .is_straight = true,
          .has_stored_alpha = output.channels % 2 == 0 && reading.alpha && !reading.alpha_is_data,
          .exposure = job.exposure,
          .view = job.view};
}

/// A job's streams, and what they mean.
struct Sources {
  Sources(const MemoryJob& job, const Look& look, const Device& device, ThreadPool& pool)
      : beauty(beauty_name, job.beauty, device), report{.device = device.info().id()} {
    if (job.mask) mask.emplace(mask_name, *job.mask, device);
    if (job.depth) depth.emplace(depth_name, job.depth->slice({0, 1}), device);
    if (job.holdout) holdout.emplace(holdout_name, *job.holdout, device);
    Pictures pictures{.geometry = {job.beauty.box, job.beauty.box},
                      .beauty = beauty.picture(),
                      .may_be_glow_map = !is_coded(job.beauty.type),
                      .mask_name = mask ? mask_name : "",
                      .block_rows = beauty.facts().block_rows,
                      .is_on_gpu = job.beauty.first.gpu != nullptr};
    for (const GlowSettings& glow : look.glows) {
      pictures.glows.push_back(pictures_for(glow.source, beauty, mask));
      if (job.find_images) job.find_images(glow, pictures.cell_geometry(look), pictures.glows.back());
      if (!glow.needs_depth()) continue;
      if (depth) pictures.glows.back().depth = depth->picture();
      if (!pictures.glows.back().depth)
        fail("the look needs depth: give it as an image, or name a file with depth");
    }
    if (holdout) pictures.holdout = holdout->picture();
    Guesses guesses;
    reading = read_pictures(pictures, look, job.frame.value_or(0), guesses, pool, report);
  }

  PixelStream beauty;
  std::optional<PixelStream> mask;
  std::optional<PixelStream> depth;
  std::optional<PixelStream> holdout;
  Report report;
  Reading reading;
};

}  // namespace

Report MemoryRenderer::render_on(const MemoryJob& job, const Device& device, bool may_be_repeated) {
  Sources sources(job, look_, device, context_.pool);
  Report& report = sources.report;
  Reading& reading = sources.reading;
  const Canvas& canvas = reading.canvas;
  // Automatic padding is what the caller has made room for.
  if (look_.pad.is_automatic)
    reading.pad(std::max(job.output.box.width() - job.beauty.box.width(), 0) / (2 * look_.cells.columns));
  check_size(job.output.box, "the output", canvas.output_data(), look_.pad.is_wanted());
  Pixels output = job.output;
  output.box = canvas.output_data();

  Report* const watcher = reading.is_on_gpu ? nullptr : &report;
  const int number = job.frame.value_or(0);
  const auto plan = is_animated_ ? context_.plans.get(look_, reading, number)
                                 : context_.plans.get(look_key_, look_, reading, number);
  Frame frame(reading, plan, device, context_);
  frame.spread(watcher);

  const auto must_wait_for = [&](const Pixels& input) {
    return may_be_repeated || canvas.padding > 0 ? output.may_overlap(input)
                                                 : disturbs(output, input, frame.plan());
  };
  const bool waits =
      must_wait_for(job.beauty) || std::ranges::any_of(passes_of(job) | std::views::values, must_wait_for);
  if (!waits && canvas.is_plain() && needs_no_conversion(job.beauty, output, device)) {
    frame.for_each_band(1, watcher, [&](Band& band) {
      composite_band(frame, band, job.beauty, output);
      return std::vector<Plane>();
    });
    return report;
  }

  const Encoder encoder(working_space(sources.beauty.picture().space, look_.space),
                        encoding_of(job, reading));
  std::vector<std::vector<Plane>> waiting;
  frame.for_each_band(
      1, watcher, [&](Band& band) { return encode_band(frame.result(band, false), encoder, output); },
      [&](std::vector<Plane> planes) -> Commit {
        if (!waits) {
          store(planes, output);
          return {};
        }
        // Alpha may still be a view of the beauty's own.
        if (output.channels % 2 == 0) planes.back() = copy_of(planes.back());
        return [&waiting, planes] { waiting.push_back(planes); };
      });
  for (const std::vector<Plane>& planes : waiting) store(planes, output);
  return report;
}

void MemoryRenderer::check_inputs(const MemoryJob& job) const {
  check_beside_beauty(job.beauty, beauty_name, job.beauty);
  for (const auto& [name, pixels] : passes_of(job)) {
    check_size(pixels.box, name, job.beauty.box);
    check_beside_beauty(pixels, name, job.beauty);
  }
  if (is_animated_ && !job.frame) fail_usage("the look is animated, so it needs a frame number");
}

Box MemoryRenderer::output_size(const MemoryJob& job) {
  check_inputs(job);
  Sources sources(job, look_, cpu_device(), context_.pool);
  Reading& reading = sources.reading;
  if (look_.pad.is_automatic)
    reading.pad(padding_needed(reading, look_, job.frame.value_or(0), job.exposure, context_));
  return at_origin(reading.canvas.output_data());
}

Report MemoryRenderer::render(const MemoryJob& job) {
  check_inputs(job);
  check_beside_beauty(job.output, "the output", job.beauty);
  const Device* const holder = job.beauty.first.gpu;
  return with_fallback(beauty_name, holder ? DeviceChoice{} : job.device, [&](const DeviceChoice& choice) {
    const Device& device = holder ? *holder : open_device(choice);
    // If a GPU fails, the CPU must find the inputs as they were.
    return render_on(job, device, choice.automatic && !device.is_cpu());
  });
}

}  // namespace glow
