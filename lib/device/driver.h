#pragma once

#include <HalideRuntime.h>

#include <cstddef>
#include <string>
#include <vector>

#include "device/devices.h"

namespace glow {

/// What Halide's runtime does not do for us. A driver's library is loaded only when it is asked for.
class Driver {
 public:
  virtual ~Driver() = default;

  virtual std::vector<DeviceInfo> devices() const = 0;
  /// Has Halide's runtime use this device from now on.
  virtual const halide_device_interface_t* select(int index) const = 0;
  /// Page-locked host memory, which is kept until the process ends. Null if there is no more.
  virtual std::byte* allocate_pinned(size_t bytes) const = 0;
};

// These throw an Error that says why there is no such driver.
const Driver& cuda_driver();
const Driver& opencl_driver();

}  // namespace glow
