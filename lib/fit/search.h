#pragma once

#include "fit/dials.h"
#include "fit/objective.h"

namespace glow {

/// The look that comes nearest to AFTER, from the job's look of one glow.
Trial search(const Objective& objective, const Held& held);

}  // namespace glow
