#pragma once

#include <cstdint>
#include <string_view>

namespace glow {

/// The cores that this process may use, under its affinity mask and its container's quota.
int usable_cores();

/// The bytes that this process may use, under the machine's, its container's and its own limit.
uint64_t usable_memory();

/// Refuses, in the name of `file`, work that needs more than usable_memory().
void require_memory(std::string_view file, uint64_t bytes);

/// A share of usable_memory(), so that frames which fit one at a time wait for each other.
class MemoryClaim {
 public:
  /// Refuses as require_memory() does.
  MemoryClaim(std::string_view file, uint64_t bytes);
  ~MemoryClaim();
  MemoryClaim(const MemoryClaim&) = delete;
  MemoryClaim& operator=(const MemoryClaim&) = delete;

 private:
  uint64_t bytes_;
};

/// Tunes malloc for the whole process. Each band allocates what the last one freed, which then need not go
/// back to the system in between.
void keep_freed_memory();

/// How many files this process may have open.
uint64_t usable_descriptors();

}  // namespace glow
