#pragma once

#include <string>

namespace glow {

/// Sets up Halide's runtime, once. $GLOWTOOL_ISA (baseline, avx2 or avx512) caps the instruction set.
void start_runtime();
/// Why the last kernel that failed on this thread did so.
const std::string& last_kernel_message();

}  // namespace glow
