#include "job/frame.h"

#include <algorithm>
#include <list>
#include <numeric>

#include "base/error.h"
#include "base/machine.h"
#include "base/text.h"
#include "job/glow_pass.h"
#include "job/output.h"
#include "job/sheet.h"

namespace glow {
namespace {

uint64_t memory_needed(const Inputs& inputs, const GlowPass& pass, const std::list<Output>& outputs,
                       int rows_in_flight) {
  constexpr uint64_t working_bytes_a_pixel = 48;
  const Box& frame = pass.plan().frame;
  uint64_t bytes = inputs.memory_needed(rows_in_flight) + Engine::memory_needed(pass.plan()) +
                   working_bytes_a_pixel * frame.width() * std::min(rows_in_flight, frame.height());
  for (const Output& output : outputs) bytes += output.writer().memory_needed();
  return bytes;
}

bool glows_grey(const Look& look, const Source& source) {
  const bool has_lens_colour = look.dispersion != 0 || !(look.kernel + look.aperture + look.dirt).empty();
  return source.is_grey() && !has_lens_colour && std::ranges::count(look.tint, look.tint[0]) == 3;
}

void write_result(const FrameJob& job, Inputs& inputs, std::list<OutputFile>& files, Workshop& workshop,
                  Report& report, Stopwatch& clock) {
  ThreadPool& pool = workshop.pool;
  GlowPass pass(inputs, job, job.look, job.show, workshop, report);
  const Geometry& geometry = inputs.geometry();
  OutputRole role{OutputRole::Kind::result, geometry.frame, geometry.display, pass.source().is_in_alpha,
                  glows_grey(job.look, pass.source())};
  std::list<Output> outputs;
  int block_rows = 1;
  for (OutputFile& file : files) {
    if (outputs.size() == job.outputs.size()) role.kind = OutputRole::Kind::glow;
    block_rows = std::lcm(
        block_rows, outputs.emplace_back(file, role, job, inputs, pool.size(), report).writer().block_rows());
  }
  const MemoryClaim claim(job.beauty,
                          memory_needed(inputs, pass, outputs, pass.band_rows(block_rows) * pool.size()));
  report.timings.emplace_back("open", clock.lap());

  // A format that is decoded whole, on one thread, need not hold up the source.
  pool.for_each(2, [&](size_t task) { task == 0 ? pass.spread(report) : inputs.origin().prepare(); });
  report.timings.emplace_back("source", clock.lap());

  const bool needs_glow = std::ranges::any_of(outputs, &Output::needs_glow);
  pass.for_each_band(block_rows, report, [&](Band& band) -> Commit {
    const Picture picture = pass.picture(band, needs_glow);
    std::vector<Commit> writes;
    for (const Output& output : outputs) {
      if (Commit write = output.encode(picture, band)) writes.push_back(std::move(write));
    }
    return [writes = std::move(writes)] {
      for (const Commit& write : writes) write();
    };
  });
  report.timings.emplace_back("composite", clock.lap());

  pool.for_each(outputs.size(),
                [&](size_t i) { std::next(outputs.begin(), static_cast<ptrdiff_t>(i))->finish(); });
}

void write_sheet(const FrameJob& job, Inputs& inputs, std::list<OutputFile>& files, Workshop& workshop,
                 Report& report) {
  ThreadPool& pool = workshop.pool;
  const Picture sheet{make_sheet(job, inputs, workshop, report)};
  const Box& box = sheet.shown[0].box();
  for (OutputFile& file : files) {
    const Output output(file, {OutputRole::Kind::sheet, box, box}, job, inputs, pool.size(), report);
    const auto bands = cut(box.y, round_up(strip_rows, output.writer().block_rows()));
    pool.in_order(bands.size(), [&](size_t i) {
      Band band(bands[i]);
      return output.encode(
          {each_plane(sheet.shown, [&](const Plane& plane) { return plane.cropped({box.x, bands[i]}); })},
          band);
    });
    output.finish();
  }
}

Report attempt(const FrameJob& job, Workshop& workshop) {
  Stopwatch clock;
  workshop.device(job.device);
  std::list<OutputFile> files;
  for (const std::string& path : job.files_written()) files.emplace_back(path);
  Report report;
  Inputs inputs(job, workshop.pool.size());
  inputs.describe(report);
  if (job.makes_sheet()) {
    write_sheet(job, inputs, files, workshop, report);
  } else {
    write_result(job, inputs, files, workshop, report, clock);
  }
  for (OutputFile& file : files) file.publish();
  report.timings.emplace_back("finish", clock.lap());
  return report;
}

Report attempt_with_fallback(FrameJob job, Workshop& workshop) {
  try {
    return attempt(job, workshop);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::device || !job.device.automatic) throw;
    job.device = {};
    Report report = attempt(job, workshop);
    report.warnings.push_back(fmt::format("{}, so the CPU did the work", split(error.what(), ';')[0]));
    return report;
  }
}

}  // namespace

Report run_frame(const FrameJob& job, Workshop& workshop) {
  check_options(job);
  check_frame_number(job);
  check_collisions(job.files_read(), job.files_written());
  try {
    return attempt_with_fallback(job, workshop);
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    fail("{}: {}", job.beauty, describe(error));
  }
}

}  // namespace glow
