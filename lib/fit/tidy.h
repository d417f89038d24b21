#pragma once

#include "fit/dials.h"
#include "fit/objective.h"

namespace glow {

/// Nearly the same picture, from fewer settings with fewer digits.
Trial tidied(const Trial& found, const Objective& objective, const Held& held);

}  // namespace glow
