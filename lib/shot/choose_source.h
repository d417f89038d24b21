#pragma once

#include "base/thread_pool.h"
#include "shot/inputs.h"
#include "shot/report.h"
#include "shot/source.h"

namespace glow {

/// Settles what glows, from the look, the inputs' layers and where need be their pixels, and says so in
/// `report`.
Source choose_source(Inputs& inputs, const Look& look, int frame, ThreadPool& pool, Report& report);

}  // namespace glow
