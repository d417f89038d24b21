#pragma once

#include <string>

#include "io/file_guard.h"
#include "look/look.h"

namespace glow {

/// A built-in look, a look file, or the look that an earlier EXR output records.
Look load_look(const std::string& name, FileGuard* guard = nullptr);

}  // namespace glow
