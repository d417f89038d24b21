#include "base/os/machine.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <new>

#include "base/error.h"
#include "base/os/system.h"

namespace glow {
namespace {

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

int affordable_threads(int wanted) {
  // Each thread needs its own stack, another in OpenImageIO's pool, and a band's working memory.
  constexpr uint64_t bytes_a_thread = uint64_t{64} << 20;
  return static_cast<int>(
      std::clamp<uint64_t>(process_limit() / bytes_a_thread, 1, wanted > 0 ? wanted : usable_cores()));
}

size_t affordable_tasks(size_t wanted, size_t files) {
  constexpr uint64_t reserved = 16;
  return std::min(wanted, std::max<size_t>((std::max(open_file_limit(), reserved) - reserved) / files, 1));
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

void reserve_memory_for_errors() {
  static std::atomic<void*> reserve = std::malloc(size_t{1} << 20);
  std::set_new_handler([] {
    std::free(reserve.exchange(nullptr));
    throw std::bad_alloc();
  });
}

}  // namespace glow
