#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace glow {

class Device;

/// A place in the memory of the host or of a GPU. It keeps that memory alive, unless that is a caller's.
struct Memory {
  Memory(std::shared_ptr<std::byte> on_host = nullptr) : host(std::move(on_host)) {}
  Memory(const Device& on, std::shared_ptr<void> allocation, uint64_t place)
      : gpu(&on), block(std::move(allocation)), offset(place) {}

  static Memory borrowed(const void* on_host) {
    return {{std::shared_ptr<void>(), static_cast<std::byte*>(const_cast<void*>(on_host))}};
  }

  Memory at(ptrdiff_t bytes) const {
    return gpu ? Memory(*gpu, block, offset + bytes) : Memory({host, host.get() + bytes});
  }
  bool operator==(const Memory&) const = default;

  /// Null on a GPU.
  std::shared_ptr<std::byte> host;
  /// Null on the host.
  const Device* gpu = nullptr;
  /// One of the GPU's allocations, and a place in it. For a caller's memory, null and an address.
  std::shared_ptr<void> block;
  uint64_t offset = 0;
};

}  // namespace glow
