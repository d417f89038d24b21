#pragma once

#include <map>

#include "device/device.h"
#include "plan/step.h"

namespace glow {

/// Filters in the form that a device runs, each prepared once and known by its address on the host. So the
/// originals must outlive this. May be used from many threads.
class DeviceTables {
 public:
  struct Bank {
    View first;
    View weights;
  };

  /// With `in_groups` the weights include the padding of the taps.
  Bank bank(const FilterBank& bank, bool in_groups, const Device& device);
  /// `steps` as this device runs them best.
  std::span<const Step> fitted(std::span<const Step> steps, const Device& device);
  /// A bank that leaves `rows` as they are. They must be the same in every call.
  const FilterBank& identity(Range rows);

 private:
  template <class Value>
  Memory table(const std::vector<Value>& values, const Device& device);

  std::mutex mutex_;
  std::map<std::pair<const void*, const Device*>, Memory> tables_;
  std::map<std::pair<const Step*, size_t>, std::vector<Step>> merged_;
  FilterBank identity_;
};

}  // namespace glow
