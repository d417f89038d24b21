#pragma once

#include <map>
#include <mutex>

#include "device/surface.h"
#include "plan/plan.h"

namespace glow {

/// What has been copied to a device and stays there, known by its address on the host. The originals must
/// outlive this.
class Resident {
 public:
  explicit Resident(const Device& device = cpu_device()) : device_(device) {}

  const Device& device() const { return device_; }

  /// A bank's tables, as kernels take them. With `in_groups` they include the padding of its taps.
  std::pair<View, View> tables(const FilterBank& bank, bool in_groups);

  /// `steps` as this device runs them best.
  std::span<const Step> fitted(std::span<const Step> steps);

  /// Before any other use, for pixels that are wanted again and again.
  void keep(const Plane& plane) { planes_[plane.memory().host.get()] = Surface::of(plane, device_); }

  /// Copies the planes that have not been kept. One that stands for several channels crosses the bus once.
  std::array<Surface, 3> colour(const RgbPlanes& colour, const Box& window) const;

 private:
  Surface plane(const Plane& plane) const;
  template <class Value>
  Memory table(const std::vector<Value>& values);

  const Device& device_;
  std::mutex mutex_;
  std::map<const void*, Memory> tables_;
  std::map<std::pair<const Step*, size_t>, std::vector<Step>> steps_;
  std::map<const void*, Surface> planes_;
};

}  // namespace glow
