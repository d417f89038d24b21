#include "movie/process.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace glow {
namespace {

struct Running {
  std::mutex mutex;
  std::set<pid_t> ids;
};

Running& running() {
  // Never destroyed: a signal may come while the process exits.
  static auto* all = new Running;
  return *all;
}

/// `streams` become its descriptors 0, 1, 2 and so on; -1 is /dev/null. Gives an errno, or 0.
int spawn(Arguments words, std::span<const int> streams, pid_t& id) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int target = 0; const int stream : streams) {
    stream < 0 ? posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0)
               : posix_spawn_file_actions_adddup2(&actions, stream, target);
    ++target;
  }
  // In a group of its own, so that Ctrl-C does not make it complete a file of half the frames.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  const int error = posix_spawnp(&id, pointers[0], &actions, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

bool launch(const Arguments& words) {
  pid_t id = 0;
  return spawn(words, std::array{-1, -1, -1}, id) == 0;
}

Arguments local_input(const std::string& path, std::string_view container) {
  return {"-protocol_whitelist",  "file", "-f",
          std::string(container), "-i",   "file:" + std::filesystem::absolute(path).string()};
}

void Process::Descriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

Process::Process(std::string movie, const std::string& program, const Arguments& arguments,
                 std::optional<int> file)
    : movie_(std::move(movie)), program_(program) {
  // A file, not a second pipe, so that no thread has to keep it empty.
  errors_.reset(memfd_create("errors", MFD_CLOEXEC));
  std::array<int, 2> ends{};
  if (errors_.get() < 0 || pipe2(ends.data(), O_CLOEXEC) != 0)
    fail("{}: cannot start {}: {}", movie_, program_, system_message());
  Descriptor theirs;
  theirs.reset(ends[file ? 0 : 1]);
  pipe_.reset(ends[file ? 1 : 0]);
  // The most that any user may ask for. A frame then takes a few turns, not dozens.
  fcntl(pipe_.get(), F_SETPIPE_SZ, 1 << 20);

  Arguments words{program, "-v", "error"};
  append(words, arguments);
  const std::scoped_lock lock(running().mutex);
  errno = spawn(
      words, std::array{file ? theirs.get() : -1, file ? -1 : theirs.get(), errors_.get(), file.value_or(-1)},
      id_);
  if (errno == ENOENT)
    fail("{}: a movie needs ffmpeg and ffprobe, and {} is not on the PATH", movie_, program_);
  if (errno != 0) fail("{}: cannot start {}: {}", movie_, program_, system_message());
  running().ids.insert(id_);
}

Process::~Process() {
  if (id_ == 0) return;
  kill(-id_, SIGKILL);
  wait();
}

void Process::wait() {
  // It is reaped only under the lock, so that abandon_processes() never kills an id that another has since
  // got.
  for (siginfo_t info; waitid(P_PID, id_, &info, WEXITED | WNOWAIT) != 0 && errno == EINTR;) {
  }
  const std::scoped_lock lock(running().mutex);
  waitpid(id_, &status_, 0);
  running().ids.erase(std::exchange(id_, 0));
}

size_t Process::read(std::span<std::byte> bytes) const {
  size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t count = ::read(pipe_.get(), bytes.data() + done, bytes.size() - done);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    done += count;
  }
  return done;
}

std::string Process::read_all() const {
  std::string text;
  std::array<char, 1 << 14> piece{};
  while (const size_t count = read(std::as_writable_bytes(std::span(piece))))
    text.append(piece.data(), count);
  return text;
}

void Process::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(pipe_.get(), bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) {
      finish();
      fail_with_its_reason();
    }
    bytes = bytes.subspan(count);
  }
}

std::string Process::errors() const {
  std::string text(1 << 16, '\0');
  text.resize(std::max<ssize_t>(pread(errors_.get(), text.data(), text.size(), 0), 0));
  return text;
}

void Process::finish() {
  pipe_.reset();
  if (id_ != 0) wait();
  if (status_ != 0) fail_with_its_reason();
}

void Process::fail_with_its_reason(size_t from) const {
  if (WIFSIGNALED(status_))
    fail("{}: {} was ended by signal {} ({})", movie_, program_, WTERMSIG(status_),
         strsignal(WTERMSIG(status_)));
  std::string text = errors().substr(from);
  replace_all(text, std::string("file:") + file_name, movie_);
  replace_all(text, "file:" + std::filesystem::absolute(movie_).string() + ": ", "");
  // The first lines give the cause, and the rest what followed from it.
  std::vector<std::string_view> reasons;
  for (std::string_view line : split(text, '\n')) {
    while (line.starts_with('[') && line.contains("] ")) line.remove_prefix(line.find("] ") + 2);
    if (!line.empty() && reasons.size() < 2 && !std::ranges::contains(reasons, line)) reasons.push_back(line);
  }
  if (reasons.empty()) fail("{}: {} ended too soon, with status {}", movie_, program_, WEXITSTATUS(status_));
  fail("{}: {} says: {}", movie_, program_, fmt::join(reasons, "; "));
}

void abandon_processes() {
  running().mutex.lock();
  for (const pid_t id : running().ids) {
    kill(-id, SIGKILL);
    waitpid(id, nullptr, 0);
  }
}

}  // namespace glow
