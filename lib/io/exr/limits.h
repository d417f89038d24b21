#pragma once

#include <string>

namespace glow::exr {

/// Refuses a header past the limits before OpenEXR sees it. The library takes quadratic time over a long
/// channel list, and calls a huge window merely invalid. Whatever else is wrong with a header is left for it
/// to find.
void check_limits(const std::string& path);

}  // namespace glow::exr
