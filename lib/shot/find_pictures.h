#pragma once

#include "render/context.h"
#include "shot/inputs.h"

namespace glow {

/// Finds, among the layers of a job's files, what `look` names or is likely to mean. `look` takes the place
/// of the job's.
Pictures find_pictures(Inputs& inputs, const FrameJob& job, const Look& look, RenderContext& context,
                       Report& report);

}  // namespace glow
