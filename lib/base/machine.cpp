#include "base/machine.h"

#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <string>
#include <vector>

#include "base/error.h"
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
    if (!fields[1].empty() && std::ranges::count(split(fields[1], ','), controller) == 0) continue;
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

struct Ledger {
  const uint64_t limit = usable_memory();
  uint64_t claimed = 0;
  std::mutex mutex;
  std::condition_variable released;
};

Ledger& ledger() {
  static Ledger memory;
  return memory;
}

}  // namespace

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

uint64_t usable_memory() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) bytes = std::min<double>(bytes, limit.rlim_cur);
  }
  for (const fs::path& group : control_groups("memory")) {
    for (const double limit : read_numbers({group / "memory.max", group / "memory.limit_in_bytes"})) {
      bytes = std::min(bytes, limit);
    }
  }
  return static_cast<uint64_t>(bytes);
}

void require_memory(std::string_view file, uint64_t bytes) {
  const uint64_t limit = ledger().limit;
  if (bytes > limit) {
    fail("{}: needs about {} MB of memory, and the limit here is {} MB", file, bytes >> 20, limit >> 20);
  }
}

MemoryClaim::MemoryClaim(std::string_view file, uint64_t bytes) : bytes_(bytes) {
  require_memory(file, bytes);
  std::unique_lock lock(ledger().mutex);
  // Half, because claims are estimates and the process has other needs.
  ledger().released.wait(
      lock, [&] { return ledger().claimed == 0 || ledger().claimed + bytes <= ledger().limit / 2; });
  ledger().claimed += bytes;
}

MemoryClaim::~MemoryClaim() {
  const std::scoped_lock lock(ledger().mutex);
  ledger().claimed -= bytes_;
  ledger().released.notify_all();
}

void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

uint64_t usable_descriptors() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

}  // namespace glow
