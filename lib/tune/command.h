#pragma once

#include <string>
#include <vector>

#include "shot/frame_job.h"

namespace glow {

/// The shell command that renders the job's look, as it is shown. `options` are those that have no part in
/// the look or the view. It names `look_file` where options cannot say all of the look.
std::string command_for(const FrameJob& job, bool is_of_many_files, const std::vector<std::string>& options,
                        const std::string& look_file);

}  // namespace glow
