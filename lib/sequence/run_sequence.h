#pragma once

#include <functional>

#include "sequence/frame_result.h"
#include "sequence/sequence.h"

namespace glow {

/// Runs the frames, several at once, and goes on past those that fail. `on_result` hears of each as it ends,
/// one at a time. Only a wrong request, a failed device or a movie that cannot be whole stops the run.
void run_sequence(const Sequence& sequence, RunOptions options, RenderContext& context,
                  const std::function<void(FrameResult)>& on_result);

}  // namespace glow
