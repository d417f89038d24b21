#include "render/memory/memory_frame.h"

#include <ranges>

namespace glow {
namespace {

/// Whether the compositor can go straight from the beauty to the output.
bool needs_no_conversion(const Pixels& beauty, const Pixels& output, const Reading& reading,
                         const Device& device) {
  if (!reading.beauty().decode->is_identity() || !reading.canvas.is_plain()) return false;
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
  return reads_around ? output.may_overlap(input) : output.is_shifted_over(input);
}

/// Writes the result straight from the beauty.
void composite_band(const Frame& frame, Band& band, const Pixels& beauty, const Pixels& output) {
  frame.graph(band).composite(frame.plan().result, beauty, output);
  const bool has_alpha_left =
      output.channels == 4 && output != beauty && (output.first.gpu || !output.is_interleaved());
  if (has_alpha_left)
    copy_pixels(beauty.rows(band.rows()).slice({3, 4}), output.rows(band.rows()).slice({3, 4}));
}

Quantisation quantisation_of(const Pixels& output) {
  return {.bits = 8 * size_of(output.type),
          .dither = output.type == SampleType::uint8,
          .image_height = output.images > 1 ? output.box.height() : 0};
}

/// A plane for each channel of `output`. A grey one gets the green.
std::vector<Plane> encode_band(const ResultBand& rows, const Encoder& encoder, const Pixels& output) {
  const std::array<Plane, 4> rgba = encoder.rgba(rows);
  std::vector<Plane> planes;
  for (int c = 0; c < 3; ++c) {
    if (output.channels >= 3 || c == 1)
      planes.push_back(to_type(rgba.at(c), output.type, quantisation_of(output)));
  }
  if (output.channels % 2 == 0)
    planes.push_back(to_type(rgba[3].empty() ? encoder.opaque(rgba[0].box()) : rgba[3], output.type));
  return planes;
}

Encoding encoding_of(const MemoryJob& job, const Reading& reading) {
  const Pixels& output = job.output;
  if (!is_coded(output.type)) {
    const ColourSpace own = job.space_of(job.beauty);
    return {.space = is_coded(job.beauty.type) ? own.linear() : own, .type = output.type};
  }
  return {.space = job.view ? job.view->display : job.space_of(output),
          .type = output.type,
          .quantisation = quantisation_of(output),
          .is_straight = true,
          .has_stored_alpha = output.channels % 2 == 0 && reading.alpha && !reading.alpha_is_data,
          .exposure = job.exposure,
          .view = job.view};
}

}  // namespace

void write_output(Frame& frame, MemorySources& sources, const Look& look, const Device& device,
                  bool may_be_repeated) {
  const MemoryJob& job = sources.job;
  const Reading& reading = frame.reading();
  const bool is_padded = reading.canvas.padding > 0;
  Pixels output = job.output;
  if (is_padded) output.box = reading.canvas.output_data();
  Report* const watcher = reading.is_on_gpu ? nullptr : &sources.report;
  frame.spread(watcher);

  const bool waits = std::ranges::any_of(job.inputs() | std::views::values, [&](const Pixels* input) {
    return may_be_repeated || is_padded ? output.may_overlap(*input) : disturbs(output, *input, frame.plan());
  });
  if (!waits && needs_no_conversion(job.beauty, output, reading, device)) {
    return frame.for_each_band(1, watcher, [&](Band& band) {
      composite_band(frame, band, job.beauty, output);
      return std::vector<Plane>();
    });
  }

  const Encoder encoder(working_space(job.space_of(job.beauty), look.space), encoding_of(job, reading));
  std::vector<std::vector<Plane>> waiting;
  frame.for_each_band(
      1, watcher, [&](Band& band) { return encode_band(frame.result(band, false), encoder, output); },
      [&](std::vector<Plane> planes) -> Commit {
        if (!waits) {
          store(planes, output);
          return {};
        }
        // Alpha may still be a view of the beauty's own.
        if (output.channels % 2 == 0) planes.back() = copy_of(Pixels::of(planes.back())).plane(0);
        return [&waiting, planes] { waiting.push_back(planes); };
      });
  for (const std::vector<Plane>& planes : waiting) store(planes, output);
}

}  // namespace glow
