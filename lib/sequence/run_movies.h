#pragma once

#include "sequence/frame_result.h"
#include "sequence/sequence.h"

namespace glow {

/// run_sequence() for a sequence that has movies. Frames are decoded and encoded in order, and glowed several
/// at once.
void run_movies(const Sequence& sequence, RunOptions options, RenderContext& context,
                const std::function<void(FrameResult)>& on_result);

/// Runs all the frames of one of a folder's jobs, and fills in `result` for them together.
void run_movie_of_folder(FrameResult& result, const MovieOptions& movie_options, RunOptions options,
                         RenderContext& context);

/// Whether run_movies() is running. May be called from any thread.
bool is_running_movies();

}  // namespace glow
