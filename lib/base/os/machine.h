#pragma once

#include <cstdint>
#include <string_view>

namespace glow {

/// The cores that this process may use, under its affinity mask and its container's quota.
int usable_cores();

/// As many of `wanted` threads as a limit on the process's own memory leaves room for. 0 wants one for each
/// core.
int affordable_threads(int wanted);

/// How many of `wanted` tasks that each open `files` can run at once, under the limit on open files.
size_t affordable_tasks(size_t wanted, size_t files);

/// Refuses, in the name of `file`, work that needs more than the machine's, the container's or the process's
/// limit leaves.
void require_memory(std::string_view file, uint64_t bytes);

/// A share of that memory, so that frames which fit one at a time wait for each other.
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

/// Holds a little back until an allocation fails, so that the failure can still be reported.
void reserve_memory_for_errors();

/// Throws where `ulimit` leaves no room for a library that would crash for want of it as it starts.
void require_room_to_load(std::string_view library, uint64_t code, uint64_t data);

}  // namespace glow
