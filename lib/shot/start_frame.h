#pragma once

// From a job's files to the renderer. `look` and `show` take the place of the job's.

#include "render/frame.h"
#include "shot/inputs.h"

namespace glow {

/// Settles what glows, and says so in `report`.
Reading read_inputs(Inputs& inputs, const FrameJob& job, const Look& look, RenderContext& context,
                    Report& report);

/// What automatic padding comes to for the job's looks, which is added to the guesses. 0 if none has it.
int settle_padding(Inputs& inputs, const FrameJob& job, RenderContext& context);

/// Also makes the plan and waits for the device, but reads no more pixels than that takes.
Frame start_frame(Inputs& inputs, const FrameJob& job, const Look& look, const Show& show,
                  RenderContext& context, Report& report);

/// For the frame and its files, with bands that are a multiple of `block_rows` high.
uint64_t memory_needed(const Frame& frame, const Inputs& inputs, int block_rows);

}  // namespace glow
