#pragma once

#include "base/thread_pool.h"
#include "shot/inputs.h"
#include "shot/source.h"

namespace glow {

/// What multiplies the glow: the look's dirt, and the matte named by `protect`.
Veil choose_veil(Inputs& inputs, const Look& look, const std::string& protect, ThreadPool& pool);

}  // namespace glow
