#pragma once

#include "look/load.h"

namespace glow {

/// Reads look files, and the looks that earlier EXR outputs record. `will_read` hears of each file first.
LookReader look_reader(std::function<void(const std::string&)> will_read);

}  // namespace glow
