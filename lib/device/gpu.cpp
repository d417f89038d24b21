#include "device/gpu.h"

#include <bit>
#include <cstring>
#include <limits>

#include "device/surface.h"

namespace glow {
namespace {

/// Rounds up to one of four sizes between powers of two, so that a block can be used again for a similar
/// size.
size_t size_class(size_t bytes) {
  const size_t step = std::max<size_t>(std::bit_floor(bytes) / 4, 4096);
  return (bytes + step - 1) / step * step;
}

View bytes_view(Memory memory, size_t bytes) {
  return {std::move(memory), halide_type_of<uint8_t>(), {{0, static_cast<int>(bytes), 1}}};
}

}  // namespace

Gpu::Gpu(DeviceInfo info, const Driver& driver)
    : Device(std::move(info)), driver_(driver), interface_(driver.select(*this->info().index)) {
  // Some kernels allocate working memory of their own, and freeing that after each would wait for the GPU.
  halide_reuse_device_allocations(nullptr, true);
  Surface::zeros({{0, 1}, {0, 1}}, 1, *this);
  Gpu::finish();
}

Memory Gpu::allocate(size_t bytes) const {
  bytes = size_class(bytes);
  std::unique_lock pool(pool_mutex_);
  auto idle = idle_blocks_.extract(bytes);
  pool.unlock();
  auto block = idle ? std::move(idle.mapped()) : nullptr;
  if (!block) {
    if (bytes > std::numeric_limits<int>::max()) check(halide_error_code_device_malloc_failed);
    block = std::make_unique<Block>(static_cast<uint8_t*>(nullptr), static_cast<int>(bytes));
    const std::scoped_lock lock(mutex_);
    start_runtime();
    if (block->device_malloc(interface_) != 0) {
      pool.lock();
      idle_blocks_.clear();
      pool.unlock();
      check(block->device_malloc(interface_) == 0 ? 0 : halide_error_code_device_malloc_failed);
    }
  }
  // Queued kernels may still use a block that comes back, but they run before its next user's.
  const auto recycle = [this, bytes](Block* used) {
    const std::scoped_lock lock(pool_mutex_);
    idle_blocks_.emplace(bytes, used);
  };
  return {*this, std::shared_ptr<Block>(block.release(), recycle), 0};
}

Memory Gpu::allocate_host(size_t bytes) const {
  bytes = size_class(bytes);
  std::unique_lock pool(pool_mutex_);
  const auto idle = idle_pinned_.extract(bytes);
  pool.unlock();
  std::byte* memory = idle ? idle.mapped() : nullptr;
  if (!memory) {
    const std::scoped_lock lock(mutex_, pool_mutex_);
    memory = driver_.allocate_pinned(bytes);
    if (!memory) check(halide_error_code_device_malloc_failed);
    pinned_[memory] = memory + bytes;
  }
  return std::shared_ptr<std::byte>(memory, [this, bytes](std::byte* used) {
    const std::scoped_lock lock(pool_mutex_);
    idle_pinned_.emplace(bytes, used);
  });
}

bool Gpu::is_pinned(const std::byte* address) const {
  const std::scoped_lock lock(pool_mutex_);
  const auto after = pinned_.upper_bound(address);
  return after != pinned_.begin() && address < std::prev(after)->second;
}

// Returns once the host's side has been read or written.
void Gpu::copy(View from, View to, bool to_device) const {
  const std::scoped_lock lock(mutex_);
  halide_buffer_t* source = from;
  source->set_device_dirty(!to_device);
  check(halide_buffer_copy(nullptr, source, to_device ? interface_ : nullptr, to));
}

Memory Gpu::upload(const Memory& host, size_t bytes) const {
  // The driver would make this copy too, but under its lock, and when the band has left this core's cache.
  const Memory pinned = is_pinned(host.host.get()) ? host : allocate_host(bytes);
  if (pinned != host) std::memcpy(pinned.host.get(), host.host.get(), bytes);
  Memory memory = allocate(bytes);
  copy(bytes_view(pinned, bytes), bytes_view(memory, bytes), true);
  return memory;
}

Memory Gpu::download(const Memory& memory, size_t bytes) const {
  auto host = allocate_host(bytes);
  copy(bytes_view(memory, bytes), bytes_view(host, bytes), false);
  return host;
}

void Gpu::finish() const {
  View any = bytes_view(allocate(1), 1);
  const std::scoped_lock lock(mutex_);
  check(halide_device_sync(nullptr, any));
}

}  // namespace glow
