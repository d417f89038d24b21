#pragma once

#include <string>
#include <vector>

#include "shot/frame_job.h"

// Every output says which settings made it, so that a later run can tell whether it is done.
namespace glow {

/// A hash of all the settings that bear on this output of the job. Its inputs and its device do not.
std::string stamp_for(const FrameJob& job, const std::string& output);

/// Whether every output is there, whole, and not known to come of other settings. Adds to `warnings` for one
/// that does not say.
bool is_done(const FrameJob& job, std::vector<std::string>& warnings);

}  // namespace glow
