#include "base/os/machine.h"

#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <condition_variable>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <new>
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

/// `ulimit -v` and `ulimit -d` also count libraries and threads' stacks, which can be most of what they
/// allow. Only the first counts `code` that is yet to be loaded.
uint64_t room_in_process(uint64_t code = 0) {
  uint64_t room = RLIM_INFINITY;
  for (const auto& [resource, column] : {std::pair{RLIMIT_AS, 0U}, {RLIMIT_DATA, 5U}}) {
    const uint64_t limit = limit_on(resource);
    if (limit == RLIM_INFINITY) continue;
    const std::vector<double> pages = read_numbers({"/proc/self/statm"});
    const auto used =
        static_cast<uint64_t>(column < pages.size() ? pages[column] : 0) * sysconf(_SC_PAGESIZE);
    const uint64_t taken = used - std::min(used, mallinfo2().fordblks) + (resource == RLIMIT_AS ? code : 0);
    room = std::min(room, limit - std::min(limit, taken));
  }
  return room;
}

struct Ledger {
  const uint64_t machine = machine_memory();
  uint64_t limit = 0;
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

int affordable_threads(int wanted) {
  // Each thread needs its own stack, another in OpenImageIO's pool, and a band's working memory.
  constexpr uint64_t bytes_a_thread = uint64_t{64} << 20;
  return static_cast<int>(std::clamp<uint64_t>(process_limit() / bytes_a_thread, 1, wanted));
}

size_t affordable_tasks(size_t wanted, size_t files) {
  constexpr uint64_t reserved = 16;
  return std::min(wanted,
                  std::max<size_t>((std::max(limit_on(RLIMIT_NOFILE), reserved) - reserved) / files, 1));
}

void require_memory(std::string_view file, uint64_t bytes) {
  const std::scoped_lock lock(ledger().mutex);
  // While others hold claims, part of what the process uses is theirs and will come back.
  if (ledger().claimed == 0) ledger().limit = std::min(ledger().machine, room_in_process());
  if (bytes <= ledger().limit) return;
  throw Error(Error::Kind::memory,
              fmt::format("{}: needs about {} MB of memory, and the limit here leaves {} MB", file,
                          bytes >> 20, ledger().limit >> 20));
}

void require_room_to_load(std::string_view library, uint64_t code, uint64_t data) {
  if (room_in_process(code) < data)
    throw Error(Error::Kind::memory,
                fmt::format("the limit on memory here leaves too little to load {}", library));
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
  // Each further arena reserves 64 MB of address space, and keeps what is freed in it from other threads.
  if (process_limit() != RLIM_INFINITY) mallopt(M_ARENA_MAX, 1);
}

void reserve_memory_for_errors() {
  static std::atomic<void*> reserve = std::malloc(size_t{1} << 20);
  std::set_new_handler([] {
    std::free(reserve.exchange(nullptr));
    throw std::bad_alloc();
  });
}

}  // namespace glow
