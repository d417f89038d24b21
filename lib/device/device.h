#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <span>

#include "device/devices.h"
#include "device/runtime.h"

namespace glow {

/// A place in the memory of a device, which it keeps alive.
struct Memory {
  /// On the CPU.
  std::shared_ptr<std::byte> host;
  /// On a GPU: an allocation, and a place in it.
  std::shared_ptr<Buffer<uint8_t, 1>> block;
  size_t offset = 0;

  Memory at(size_t bytes) const;
};

/// Memory with a shape, as a kernel takes it.
class View {
 public:
  View(Memory memory, halide_type_t type, std::initializer_list<halide_dimension_t> shape);

  View translated(size_t dimension, int by) const;
  operator halide_buffer_t*();

 private:
  Memory memory_;
  std::array<halide_dimension_t, 5> shape_{};
  halide_buffer_t raw_{};
  Buffer<uint8_t, 1> rest_of_block_;
};

/// Where kernels run. This base is the CPU, on which nothing is ever copied. May be used from many threads.
class Device {
 public:
  explicit Device(DeviceInfo info) : info_(std::move(info)) {}
  virtual ~Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  const DeviceInfo& info() const { return info_; }
  bool is_cpu() const { return info_.kind == DeviceKind::cpu; }
  /// In floats. OpenCL takes a part of an allocation only at such a place.
  int alignment() const { return is_cpu() ? 16 : 128; }

  virtual Memory allocate(size_t bytes) const { return {glow::allocate(bytes)}; }
  /// Host memory that this device copies from and to at full speed.
  virtual std::shared_ptr<std::byte> allocate_host(size_t bytes) const { return glow::allocate(bytes); }
  virtual Memory upload(std::shared_ptr<std::byte> host, size_t /*bytes*/) const { return {std::move(host)}; }
  virtual std::shared_ptr<std::byte> download(const Memory& memory, size_t /*bytes*/) const {
    return memory.host;
  }
  /// Waits for the kernels that have been started.
  virtual void finish() const {}

  /// `table` must outlive the result.
  template <class Value>
  Memory upload(const std::vector<Value>& table) const {
    auto* first = reinterpret_cast<std::byte*>(const_cast<Value*>(table.data()));
    return upload({std::shared_ptr<void>(), first}, table.size() * sizeof(Value));
  }

  /// Starts this device's function of a table in on_any.
  template <class Kernel, class... Arguments>
  void run(const std::array<Kernel, 3>& table, Arguments&&... arguments) const {
    // Halide's GPU runtimes would otherwise wait for each other by spinning.
    const auto lock = is_cpu() ? std::unique_lock<std::recursive_mutex>() : std::unique_lock(mutex_);
    start_runtime();
    check(table.at(static_cast<size_t>(info_.kind))(arguments...));
  }

 protected:
  void check(int status) const;

  mutable std::recursive_mutex mutex_;

 private:
  DeviceInfo info_;
};

}  // namespace glow
