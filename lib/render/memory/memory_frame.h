#pragma once

#include "render/frame.h"
#include "render/memory/memory_sources.h"

namespace glow {

/// Runs `frame`, which is that of `sources`, into their job's output, and adds to their report. If the work
/// `may_be_repeated` after a failure, the inputs stay as they are until all of it is done.
void write_output(Frame& frame, MemorySources& sources, const Look& look, const Device& device,
                  bool may_be_repeated);

}  // namespace glow
