#pragma once

#include <list>
#include "io/output_file.h"
#include "render/context.h"
#include "render/report.h"
#include "shot/frame_job.h"

namespace glow {

/// Reads, glows and writes one frame. Its outputs appear together, or after an Error not at all.
Report run_frame(const FrameJob& job, RenderContext& context);

/// Goes as far as run_frame() does before it starts on the glow, and leaves no file.
Report rehearse_frame(const FrameJob& job, RenderContext& context);

/// A frame whose outputs are written, but have yet to reach the disk and get their names. That is mostly
/// waiting, which a caller with other frames to run can leave to another thread.
struct WrittenFrame {
  Report report;
  std::list<OutputFile> files;

  Report publish();
};

/// The first part of run_frame().
WrittenFrame write_frame(const FrameJob& job, RenderContext& context);

}  // namespace glow
