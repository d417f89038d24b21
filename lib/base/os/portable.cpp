// For systems other than Linux, in standard C++. That knows of no limits, so a frame that is too large fails
// only when its memory is refused.

#include <algorithm>
#include <limits>
#include <new>
#include <thread>

#include "base/os/allocate.h"
#include "base/os/machine.h"
#include "base/os/system.h"

namespace glow {

constexpr uint64_t no_limit = std::numeric_limits<uint64_t>::max();

std::shared_ptr<std::byte> allocate(size_t bytes) {
  constexpr std::align_val_t cache_line{64};
  return {static_cast<std::byte*>(operator new(bytes, cache_line)),
          [](std::byte* memory) { operator delete(memory, cache_line); }};
}

int usable_cores() { return static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U)); }
uint64_t machine_memory() { return no_limit; }
uint64_t process_limit() { return no_limit; }
uint64_t room_in_process(uint64_t /*code*/) { return no_limit; }
uint64_t open_file_limit() { return no_limit; }

}  // namespace glow
