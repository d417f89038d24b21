#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Finding and opening devices. What runs on one is in device.h.
namespace glow {

class Device;

/// In the order of the kernels' tables.
enum class DeviceKind { cpu, cuda, opencl };

struct DeviceChoice {
  DeviceKind kind = DeviceKind::cpu;
  /// Absent for the first that suits.
  std::optional<int> index;
  /// The first real GPU that works, else the CPU.
  bool automatic = false;
};

/// cpu, auto, cuda[:N] or opencl[:N].
DeviceChoice parse_device(std::string_view text);

struct DeviceInfo {
  DeviceKind kind;
  /// Absent for the CPU, and for a kind that has no devices at all.
  std::optional<int> index;
  std::string name;
  bool is_gpu = false;
  /// Why it cannot be used, or empty.
  std::string problem;

  /// As --device takes it.
  std::string id() const;
};

std::vector<DeviceInfo> list_devices();

/// A GPU is started once, and lasts as long as the process. Throws for a named one that does not work.
const Device& open_device(const DeviceChoice& choice);
const Device& cpu_device();

}  // namespace glow
