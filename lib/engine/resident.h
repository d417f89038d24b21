#pragma once

#include <map>
#include <mutex>

#include "engine/surface.h"

namespace glow {

/// What has been copied to a device and stays there, known by its address on the host. The originals must
/// outlive this.
class Resident {
 public:
  explicit Resident(const Device& device = cpu_device()) : device_(device) {}

  const Device& device() const { return device_; }

  template <class Value>
  Memory table(const std::vector<Value>& values) {
    if (device_.is_cpu()) return device_.upload(values);
    const std::scoped_lock lock(mutex_);
    Memory& memory = tables_[values.data()];
    if (!memory.block) memory = device_.upload(values);
    return memory;
  }

  /// Before any other use, for pixels that are wanted again and again.
  void keep(const Plane& plane) { planes_[plane.samples().get()] = Surface::of(plane, device_); }

  /// Copies a plane that has not been kept.
  Surface plane(const Plane& plane) const {
    const auto found = planes_.find(plane.samples().get());
    return found != planes_.end() && found->second.box() == plane.box() ? found->second
                                                                        : Surface::of(plane, device_);
  }

 private:
  const Device& device_;
  std::mutex mutex_;
  std::map<const void*, Memory> tables_;
  std::map<const void*, Surface> planes_;
};

}  // namespace glow
