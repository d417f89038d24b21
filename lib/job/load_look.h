#pragma once

#include <string>

#include "look/look.h"

namespace glow {

/// A built-in look, a look file, or the look that an earlier EXR output records.
Look load_look(const std::string& name);

}  // namespace glow
