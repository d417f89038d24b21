#pragma once

// Working in a caller's CUDA memory.

#include <functional>

#include "image/memory.h"

namespace glow {

/// Starts the card that `pointer` is on. Throws if it is on none.
Memory cuda_memory(const void* pointer);
/// The same, for a caller that knows the card.
Memory cuda_memory(const void* pointer, int card);

/// The kernels that `work` starts run after all that is queued on the caller's `stream`, and before all that
/// is queued on it later.
void in_order_on_stream(void* stream, const std::function<void()>& work);

}  // namespace glow
