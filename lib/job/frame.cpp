#include "job/frame.h"

#include <algorithm>
#include <list>
#include <numeric>

#include "base/error.h"
#include "base/machine.h"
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

void write_result(const FrameJob& job, Inputs& inputs, std::list<OutputFile>& files, ThreadPool& pool,
                  Report& report, Stopwatch& clock) {
  GlowPass pass(inputs, job.look, job.show, job.frame.value_or(0), pool, report);
  const Geometry& geometry = inputs.geometry();
  OutputRole role{OutputRole::Kind::result, geometry.frame, geometry.display, pass.source().is_in_alpha,
                  pass.source().is_grey() && std::ranges::count(job.look.tint, job.look.tint[0]) == 3};
  std::list<Output> outputs;
  int block_rows = 1;
  for (OutputFile& file : files) {
    if (outputs.size() == job.outputs.size()) role.kind = OutputRole::Kind::glow;
    block_rows = std::lcm(
        block_rows, outputs.emplace_back(file, role, job, inputs, pool.size(), report).writer().block_rows());
  }
  const int band_rows = pass.band_rows(block_rows);
  const auto bands = cut(geometry.frame.y, band_rows);
  const MemoryClaim claim(
      job.beauty, memory_needed(inputs, pass, outputs, band_rows * std::min<int>(pool.size(), bands.size())));
  report.timings.emplace_back("open", clock.lap());

  pass.spread(report);
  report.timings.emplace_back("source", clock.lap());

  inputs.stop_keeping();
  const bool needs_glow = std::ranges::any_of(outputs, &Output::needs_glow);
  NonFiniteCounts counts;
  pool.in_order(bands.size(), [&](size_t i) -> Commit {
    Band band(bands[i]);
    const Picture picture = pass.picture(band, needs_glow);
    std::vector<Commit> writes;
    for (const Output& output : outputs) writes.push_back(output.encode(picture, band));
    return [&counts, writes = std::move(writes), found = pass.count_non_finite(band)] {
      for (const Commit& write : writes) {
        if (write) write();
      }
      add(counts, found);
    };
  });
  warn_of(counts, report);
  report.timings.emplace_back("composite", clock.lap());

  pool.for_each(outputs.size(),
                [&](size_t i) { std::next(outputs.begin(), static_cast<ptrdiff_t>(i))->finish(); });
}

void write_sheet(const FrameJob& job, Inputs& inputs, std::list<OutputFile>& files, ThreadPool& pool,
                 Report& report) {
  const Picture sheet{make_sheet(job, inputs, pool, report)};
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

}  // namespace

Report run_frame(const FrameJob& job, ThreadPool& pool) {
  Stopwatch clock;
  check_options(job);
  if (!job.frame && is_animated(job.look))
    fail_usage("the look is animated, but {} has no frame number; give one with --frame", job.beauty);
  check_collisions(job.files_read(), job.files_written());
  std::list<OutputFile> files;
  for (const std::string& path : job.files_written()) files.emplace_back(path);

  Report report;
  try {
    Inputs inputs(job, pool.size());
    inputs.describe(report);
    if (job.makes_sheet()) {
      write_sheet(job, inputs, files, pool, report);
    } else {
      write_result(job, inputs, files, pool, report, clock);
    }
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    fail("{}: {}", job.beauty, describe(error));
  }
  for (OutputFile& file : files) file.publish();
  report.timings.emplace_back("finish", clock.lap());
  return report;
}

}  // namespace glow
