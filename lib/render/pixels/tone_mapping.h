#pragma once

#include <optional>

#include "image/view.h"

namespace glow {

/// The view `agx` or `neutral`, in any letter case, for linear light in these primaries. Absent for any other
/// name. It works wherever the pixels lie.
std::optional<DisplayView> builtin_view(std::string_view name, const Primaries& primaries);

}  // namespace glow
