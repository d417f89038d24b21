#include "base/os/allocate.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace glow {

std::shared_ptr<std::byte> allocate(size_t bytes) {
  constexpr size_t huge_page = size_t{2} << 20;
  constexpr size_t cache_line = 64;
  const bool huge = bytes >= huge_page;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? huge_page : cache_line, std::max(bytes, cache_line)) != 0) {
    throw std::bad_alloc();
  }
  // Faulting in small pages would cost more than the kernels that fill them.
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(memory), std::free};
}

}  // namespace glow
