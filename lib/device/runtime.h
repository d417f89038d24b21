#pragma once

#include <HalideBuffer.h>

#include <string>

#include "image/plane.h"

namespace glow {

template <class Sample, int dimensions>
using Buffer = Halide::Runtime::Buffer<Sample, dimensions>;

/// Sets up Halide's runtime, once. $GLOWTOOL_ISA (baseline, avx2 or avx512) caps the instruction set.
void start_runtime();

/// Throws if a kernel's `status` is a failure.
void check_kernel(int status);

const std::string& last_kernel_message();

/// Calls a kernel on the CPU, with buffers given as objects.
template <class... Parameters, class... Arguments>
void run(int (*kernel)(Parameters...), Arguments&&... arguments) {
  start_runtime();
  check_kernel(kernel(arguments...));
}

/// The unsigned integer of a sample's size.
inline halide_type_t bits_type(SampleType type) {
  return {halide_type_uint, static_cast<uint8_t>(8 * size_of(type))};
}

/// A plane's samples as unsigned integers, which is how kernels take those that may be NaN or infinite.
Buffer<void, 2> bits(const Plane& plane);
/// The samples of a float plane that are known to be finite.
Buffer<float, 2> floats(const Plane& plane);

}  // namespace glow
