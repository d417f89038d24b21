#pragma once

#include <string>
#include <vector>

#include "shot/frame_job.h"

// Every output says which settings made it, so that a later run can tell whether it is done.
namespace glow {

/// A hash of all the settings that bear on this output of the job, and of any `more`. Its inputs and its
/// device do not.
std::string stamp_for(const FrameJob& job, const std::string& output, std::string_view more = "");

std::string lacks_stamp_warning(const std::string& path);

/// Whether every output but a movie is there, whole, and not known to come of other settings. Adds to
/// `warnings` for one that does not say.
bool is_done(const FrameJob& job, std::vector<std::string>& warnings);

}  // namespace glow
