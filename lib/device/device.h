#pragma once

#include <mutex>
#include <type_traits>

#include "base/error.h"
#include "device/arguments.h"
#include "device/devices.h"
#include "device/runtime.h"

namespace glow {

/// Where kernels run. This base is the CPU, on which nothing is ever copied. May be used from many threads.
class Device {
 public:
  explicit Device(DeviceInfo info) : info_(std::move(info)) {}
  virtual ~Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  const DeviceInfo& info() const { return info_; }
  bool is_cpu() const { return info_.kind == DeviceKind::cpu; }
  /// In floats. OpenCL takes a part of an allocation only if it starts at a multiple of this.
  int alignment() const { return is_cpu() ? 16 : 128; }
  /// How Halide's runtime knows it. Null for the CPU.
  virtual const halide_device_interface_t* interface() const { return nullptr; }

  virtual Memory allocate(size_t bytes) const { return glow::allocate(bytes); }
  /// Host memory that this device copies from and to at full speed.
  virtual Memory allocate_host(size_t bytes) const { return glow::allocate(bytes); }
  virtual Memory upload(const Memory& host, size_t /*bytes*/) const { return host; }
  virtual Memory download(const Memory& memory, size_t /*bytes*/) const { return memory; }
  /// Waits for the kernels that have been started.
  virtual void finish() const {}

  /// `table` must outlive the result.
  template <class Value>
  Memory upload(const std::vector<Value>& table) const {
    return upload(Memory::borrowed(table.data()), table.size() * sizeof(Value));
  }

  /// Uninitialised.
  Plane plane(SampleType type, const Box& box) const;
  /// `plane` itself if it is on this device, else a copy.
  Plane fetch(const Plane& plane) const;

  /// Starts one of the kernels in kernels.h.
  template <class Arguments>
  void run(const kernels::Table<Arguments>& kernel, std::type_identity_t<Arguments> arguments) const {
    // Halide's GPU runtimes would otherwise wait for each other by spinning.
    const auto lock = is_cpu() ? std::unique_lock<std::recursive_mutex>() : std::unique_lock(mutex_);
    start_runtime();
    auto* function = kernel.functions.at(static_cast<size_t>(info_.kind));
    if (!function) fail("{}: lacks a kernel that this job needs", info_.id());
    check(arguments.pass_to(function));
  }

 protected:
  /// Throws if what Halide's runtime returned is a failure.
  void check(int status) const;

  mutable std::recursive_mutex mutex_;

 private:
  DeviceInfo info_;
};

inline const Device& device_of(const Memory& memory) { return memory.gpu ? *memory.gpu : cpu_device(); }
inline const Device& device_of(const Plane& plane) { return device_of(plane.memory()); }

}  // namespace glow
