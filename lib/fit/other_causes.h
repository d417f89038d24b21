#pragma once

#include "fit/dials.h"
#include "fit/objective.h"
#include "fit/score.h"

namespace glow {

// Each throws an Error that names the cause, if the pair differs by something other than a glow.

/// Before the search: for pictures that are the same, or that do not line up.
void check_comparable(const Objective& objective);

/// After it: for a grade, for noise, and for whatever else no look comes near to.
void check_is_a_glow(const Trial& best, const Score& score, const Objective& objective, const Held& held);

}  // namespace glow
