#pragma once

#include "base/thread_pool.h"
#include "job/inputs.h"
#include "job/report.h"

namespace glow {

/// A labelled contact sheet of the job's wedges, or else of every stage of its look, in the working space.
Colour make_sheet(const FrameJob& job, Inputs& inputs, ThreadPool& pool, Report& report);

}  // namespace glow
