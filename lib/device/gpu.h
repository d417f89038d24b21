#pragma once

#include <map>

#include "device/device.h"
#include "device/driver.h"

namespace glow {

/// A CUDA or OpenCL device. Kernels and copies run in one queue, in the order in which they are started.
/// Memory is recycled, so after the first frame none is allocated.
class Gpu final : public Device {
 public:
  /// Tries a kernel, and throws if that fails.
  Gpu(DeviceInfo info, const Driver& driver);

  const halide_device_interface_t* interface() const override { return interface_; }
  Memory allocate(size_t bytes) const override;
  Memory allocate_host(size_t bytes) const override;
  Memory upload(const Memory& host, size_t bytes) const override;
  Memory download(const Memory& memory, size_t bytes) const override;
  void finish() const override;

 private:
  bool is_pinned(const std::byte* address) const;
  void copy(View from, View to, bool to_device) const;

  const Driver& driver_;
  const halide_device_interface_t* interface_;
  // Blocks that are free to be used again, by their size.
  mutable std::multimap<size_t, std::unique_ptr<Block>> idle_blocks_;
  mutable std::multimap<size_t, std::byte*> idle_pinned_;
  /// The end of each pinned block, by its start.
  mutable std::map<const std::byte*, const std::byte*> pinned_;
  mutable std::mutex pool_mutex_;
};

}  // namespace glow
