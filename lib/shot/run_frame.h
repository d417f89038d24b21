#pragma once

#include "render/context.h"
#include "render/report.h"
#include "shot/frame_job.h"

namespace glow {

/// Reads, glows and writes one frame. Its outputs appear together, or after an Error not at all.
Report run_frame(const FrameJob& job, RenderContext& context);

/// Goes as far as run_frame() does before it starts on the glow, and leaves no file.
Report rehearse_frame(const FrameJob& job, RenderContext& context);

}  // namespace glow
