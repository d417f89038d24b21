#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <new>
#include <string>
#include <vector>

#include "base/os/allocate.h"
#include "base/os/machine.h"
#include "base/os/system.h"
#include "base/text.h"

namespace glow {
namespace {

namespace fs = std::filesystem;

/// The folders of this process's control groups and of their parents, any of which may set a limit.
std::vector<fs::path> control_groups(std::string_view controller) {
  std::vector<fs::path> folders;
  std::ifstream memberships("/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    const auto fields = split(line, ':');
    if (fields.size() != 3) continue;
    if (!fields[1].empty() && !is_listed(fields[1], controller)) continue;
    folders.push_back(fs::path("/sys/fs/cgroup") / fields[1]);
    for (const fs::path& name : fs::path(fields[2]).relative_path()) folders.push_back(folders.back() / name);
  }
  return folders;
}

/// The numbers at the start of `files`, in turn. "max" and missing files give none.
std::vector<double> read_numbers(std::initializer_list<fs::path> files) {
  std::vector<double> numbers;
  for (const fs::path& file : files) {
    std::ifstream stream(file);
    for (double number = 0; stream >> number;) numbers.push_back(number);
  }
  return numbers;
}

uint64_t limit_on(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

/// What malloc holds but has not given out.
uint64_t idle_heap() {
#if __GLIBC_PREREQ(2, 33)
  return mallinfo2().fordblks;
#else
  return static_cast<unsigned>(mallinfo().fordblks);
#endif
}

}  // namespace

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

int usable_cores() {
  cpu_set_t allowed;
  double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                     : sysconf(_SC_NPROCESSORS_ONLN);
  for (const fs::path& group : control_groups("cpu")) {
    const auto quota =
        read_numbers({group / "cpu.max", group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us"});
    if (quota.size() == 2 && quota[0] > 0) cores = std::min(cores, std::ceil(quota[0] / quota[1]));
  }
  return std::max(1, static_cast<int>(cores));
}

uint64_t open_file_limit() { return limit_on(RLIMIT_NOFILE); }

uint64_t process_limit() { return std::min(limit_on(RLIMIT_AS), limit_on(RLIMIT_DATA)); }

uint64_t machine_memory() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const fs::path& group : control_groups("memory")) {
    for (const double limit : read_numbers({group / "memory.max", group / "memory.limit_in_bytes"})) {
      bytes = std::min(bytes, limit);
    }
  }
  return static_cast<uint64_t>(bytes);
}

uint64_t room_in_process(uint64_t code) {
  uint64_t room = RLIM_INFINITY;
  for (const auto& [resource, column] : {std::pair{RLIMIT_AS, 0U}, {RLIMIT_DATA, 5U}}) {
    const uint64_t limit = limit_on(resource);
    if (limit == RLIM_INFINITY) continue;
    const std::vector<double> pages = read_numbers({"/proc/self/statm"});
    const auto used =
        static_cast<uint64_t>(column < pages.size() ? pages[column] : 0) * sysconf(_SC_PAGESIZE);
    const uint64_t taken = used - std::min(used, idle_heap()) + (resource == RLIMIT_AS ? code : 0);
    room = std::min(room, limit - std::min(limit, taken));
  }
  return room;
}

void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  // Each further arena reserves 64 MB of address space, and keeps what is freed in it from other threads.
  if (process_limit() != RLIM_INFINITY) mallopt(M_ARENA_MAX, 1);
}

}  // namespace glow
