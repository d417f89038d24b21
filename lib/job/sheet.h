#pragma once

#include "job/inputs.h"
#include "job/report.h"
#include "job/workshop.h"

namespace glow {

/// A labelled contact sheet of the job's wedges, or else of every stage of its look, in the working space.
Colour make_sheet(const FrameJob& job, Inputs& inputs, Workshop& workshop, Report& report);

}  // namespace glow
