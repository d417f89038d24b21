#pragma once

// The system clears each new page that it gives out, which for a large result takes as long as the glow.

#include <nanobind/ndarray.h>

namespace glow::python {

/// Uninitialised bytes. The last block that Python has dropped is kept, and used again if it has this size.
nanobind::ndarray<nanobind::numpy, uint8_t> result_memory(size_t bytes);

/// Call once. It leads glibc's malloc to keep the memory of a frame's bands from one call to the next.
void warm_up_malloc();

}  // namespace glow::python
