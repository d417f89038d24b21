#pragma once

#include "base/thread_pool.h"
#include "job/frame_job.h"
#include "job/report.h"

namespace glow {

/// Reads, glows and writes one frame. Its outputs appear together, or after an Error not at all.
Report run_frame(const FrameJob& job, ThreadPool& pool);

}  // namespace glow
