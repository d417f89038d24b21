#include "shot/run_frame.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <numeric>

#include "base/error.h"
#include "base/os/machine.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "render/frame.h"
#include "render/halo.h"
#include "render/steps.h"
#include "shot/output.h"
#include "shot/sheet.h"
#include "shot/start_frame.h"

namespace glow {
namespace {

/// One try at a frame, on one device.
class Attempt {
 public:
  Attempt(const FrameJob& job, RenderContext& context, bool is_rehearsal, std::list<OutputFile>& files)
      : job_(job), context_(context), pool_(context.pool), is_rehearsal_(is_rehearsal), files_(files) {}

  Report run() {
    context_.device(job_.device);
    for (const std::string& path : job_.files_written()) {
      if (!job_.sinks.contains(path)) files_.emplace_back(path, job_.is_one_of_many);
    }
    Inputs inputs(job_, pool_.size());
    inputs.describe(report_);
    try {
      job_.makes_sheet() ? write_sheet(inputs) : write_result(inputs);
    } catch (const Error&) {
      // If a file seems damaged because it changed while it was read, that is the error to give.
      inputs.check_unchanged();
      throw;
    }
    inputs.check_unchanged();
    if (!is_rehearsal_) report_.timings.emplace_back("finish", clock_.lap());
    return report_;
  }

 private:
  struct Outputs {
    std::list<Output> all;
    int block_rows = 1;
    uint64_t memory = 0;
  };

  Outputs open_outputs(OutputRole role, Inputs& inputs) {
    Outputs outputs;
    auto next_file = files_.begin();
    for (const std::string& path : job_.files_written()) {
      OutputFile* file = job_.sinks.contains(path) ? nullptr : &*next_file++;
      if (outputs.all.size() == job_.outputs.size()) role.kind = OutputRole::Kind::glow;
      const Writer& writer =
          outputs.all.emplace_back(path, file, role, job_, inputs, context_, report_).writer();
      outputs.block_rows = std::lcm(outputs.block_rows, writer.block_rows());
      outputs.memory += writer.memory_needed();
    }
    if (job_.viewing.changes_anything() && std::ranges::none_of(outputs.all, &Output::holds_integers)) {
      if (!job_.is_one_of_many) fail_without_integers(job_.viewing, "; add --type uint16, or write a PNG");
      report_.notes.emplace_back("outputs of floats get no view or exposure");
    }
    return outputs;
  }

  /// Those of all the outputs, in turn.
  static std::vector<Plane> channels_of(const Outputs& outputs, const ResultBand& picture, Band& band) {
    std::vector<Plane> planes;
    for (const Output& output : outputs.all)
      std::ranges::move(output.channels(picture, band), std::back_inserter(planes));
    return planes;
  }

  static Commit encode(const Outputs& outputs, std::span<const Plane> channels) {
    std::vector<Commit> writes;
    for (const Output& output : outputs.all) {
      if (Commit write = output.encode(channels.first(output.channel_count())))
        writes.push_back(std::move(write));
      channels = channels.subspan(output.channel_count());
    }
    return [writes = std::move(writes)] {
      for (const Commit& write : writes) write();
    };
  }

  void finish(const Outputs& outputs) {
    pool_.for_each(outputs.all.size(),
                   [&](size_t i) { std::next(outputs.all.begin(), static_cast<ptrdiff_t>(i))->finish(); });
    for (const Output& output : outputs.all) output.report_losses(report_);
  }

  /// Only an object on a clear background has a halo that should end within its picture.
  bool may_be_cut(const Reading& reading) const {
    const auto wraps = [](const GlowSettings& glow) { return glow.edge == Edge::wrap; };
    return reading.alpha && !job_.look.pad.is_automatic && std::ranges::none_of(job_.look.glows, wraps) &&
           std::ranges::any_of(reading.wiring.glows, &Wiring::ForGlow::is_cut_out);
  }

  void write_result(Inputs& inputs) {
    Frame frame = start_frame(inputs, job_, job_.look, job_.show, context_, report_);
    const Reading& reading = frame.reading();
    const Canvas& canvas = reading.canvas;
    const Outputs outputs = open_outputs({.kind = OutputRole::Kind::result,
                                          .frame = canvas.output_data(),
                                          .display = canvas.output_display(),
                                          .alpha_is_data = reading.alpha_is_data,
                                          .is_grey = reading.is_grey,
                                          .gains_alpha = reading.solid_alpha && job_.look.pad.is_wanted()},
                                         inputs);
    const MemoryClaim claim(job_.beauty, memory_needed(frame, inputs, outputs.block_rows) + outputs.memory);
    report_.timings.emplace_back("open", clock_.lap());
    if (is_rehearsal_) return;

    // A format such as PNG is decoded in order on one thread, so that starts while the others spread the
    // glow.
    std::atomic<bool> is_spread = false;
    pool_.for_each(2, [&](size_t task) {
      if (task == 1) return inputs.origin().read_ahead([&] { return is_spread.load(); });
      frame.spread(&report_);
      is_spread = true;
    });
    report_.timings.emplace_back("source", clock_.lap());

    const bool needs_glow = std::ranges::any_of(outputs.all, &Output::needs_glow);
    inputs.stop_keeping();
    const bool watches_border = may_be_cut(reading);
    std::atomic<bool> is_cut = false;
    frame.for_each_band(
        outputs.block_rows, &report_,
        [&](Band& band) {
          const ResultBand picture = frame.result(band, needs_glow);
          if (watches_border && !is_cut && is_visibly_cut(picture, reading.geometry.frame, job_.look.space))
            is_cut = true;
          return channels_of(outputs, picture, band);
        },
        [&](const std::vector<Plane>& channels) { return encode(outputs, channels); });
    if (is_cut) report_.notes.emplace_back(cut_halo_note);
    report_.timings.emplace_back("composite", clock_.lap());
    finish(outputs);
  }

  void write_sheet(Inputs& inputs) {
    ContactSheet sheet(job_, inputs, context_, report_);
    const Box box = sheet.box();
    const Outputs outputs = open_outputs({OutputRole::Kind::sheet, box, box}, inputs);
    const MemoryClaim claim(job_.beauty, sheet.memory_needed() + outputs.memory);
    if (is_rehearsal_) return;

    const RgbPlanes colour = sheet.draw(report_);
    const auto bands = cut(box.y, round_up(strip_rows, outputs.block_rows));
    pool_.in_order(bands.size(), [&](size_t i) {
      Band band(bands[i]);
      const auto rows = [&](const Plane& plane) { return plane.cropped({box.x, bands[i]}); };
      return encode(outputs, channels_of(outputs, {each_plane(colour, rows)}, band));
    });
    finish(outputs);
  }

  const FrameJob& job_;
  RenderContext& context_;
  ThreadPool& pool_;
  bool is_rehearsal_;
  Stopwatch clock_;
  std::list<OutputFile>& files_;
  Report report_;
};

WrittenFrame run(FrameJob job, RenderContext& context, bool is_rehearsal) {
  // A folder has checked its options as a whole.
  if (!job.is_one_of_many) check_options(job);
  check_frame_number(job);
  WrittenFrame frame;
  frame.report = with_fallback(job.beauty, DeviceChoice(job.device), [&](const DeviceChoice& device) {
    job.device = device;
    frame.files.clear();
    return Attempt(job, context, is_rehearsal, frame.files).run();
  });
  return frame;
}

}  // namespace

Report run_frame(const FrameJob& job, RenderContext& context) { return write_frame(job, context).publish(); }

WrittenFrame write_frame(const FrameJob& job, RenderContext& context) { return run(job, context, false); }

Report WrittenFrame::publish() {
  Stopwatch clock;
  for (OutputFile& file : files) file.close();
  for (OutputFile& file : files) file.publish();
  report.timings.back().second += clock.lap();
  return std::move(report);
}
Report rehearse_frame(const FrameJob& job, RenderContext& context) { return run(job, context, true).report; }

}  // namespace glow
