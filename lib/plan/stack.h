#pragma once

// One Plan for a batch, so that a GPU starts each kernel once for all the images and not once for each.

#include "plan/plan.h"

namespace glow {

/// Whether only its filters take light from one row to another.
bool can_stack(const Plan& plan);

/// The same work on so many images, one below the other. Every node grows to hold them all, and the banks
/// that filter down the columns take nothing from a neighbouring image.
Plan stacked(const Plan& plan, int images);

}  // namespace glow
