#include "io/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <mutex>
#include <random>
#include <set>
#include <utility>

#include "base/error.h"
#include "io/files.h"

namespace glow {
namespace {

struct Unpublished {
  std::mutex mutex;
  std::set<std::string> paths;
};

Unpublished& unpublished() {
  // Never destroyed: a signal may come while the process exits.
  static auto* files = new Unpublished;
  return *files;
}

/// Letters only, so that what SIGKILL leaves behind matches no frame pattern.
std::string temporary_name() {
  // Kept, because making one asks the processor what it can do, which is slow in a virtual machine.
  thread_local std::random_device entropy;
  std::mt19937_64 random(uint64_t{entropy()} << 32 | entropy());
  std::string name = ".glowtool-";
  for (int i = 0; i < 12; ++i) name += static_cast<char>('a' + random() % 26);
  return name + ".tmp";
}

/// Gives the new file the older one's owner, group and permissions, as far as this user may.
void take_over_access(const struct stat& older, const std::string& path, int descriptor) {
  if (fchown(descriptor, older.st_uid, older.st_gid) != 0) std::ignore = fchown(descriptor, -1, older.st_gid);
  fchmod(descriptor, older.st_mode & 0777);
  constexpr const char* access_list = "system.posix_acl_access";
  std::array<char, 4096> list{};
  if (const ssize_t size = getxattr(path.c_str(), access_list, list.data(), list.size()); size > 0)
    fsetxattr(descriptor, access_list, list.data(), size, 0);
}

}  // namespace

OutputFile::OutputFile(std::string path, bool makes_folders)
    : path_(std::move(path)), target_(resolved_path(path_)) {
  struct stat older{};
  const bool replaces = stat(target_.c_str(), &older) == 0;
  if (!replaces && errno != ENOENT) fail_with_errno();
  if (replaces && !S_ISREG(older.st_mode)) fail("{}: cannot write: it is not a regular file", path_);
  if (replaces && access(target_.c_str(), W_OK) != 0) fail_with_errno();

  std::filesystem::path folder = std::filesystem::path(target_).parent_path();
  for (std::error_code error; makes_folders && !exists(folder, error) && !error;
       folder = folder.parent_path())
    lacks_folder_ = true;
  const std::string temporary = folder / temporary_name();
  const std::scoped_lock lock(unpublished().mutex);
  const mode_t mode = replaces ? older.st_mode & 0777 : 0666;
  descriptor_ = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor_ < 0 && errno == ENOENT) fail("{}: cannot write: its folder does not exist", path_);
  if (descriptor_ < 0) fail_with_errno();
  if (replaces) take_over_access(older, target_, descriptor_);
  unpublished().paths.insert(temporary_ = temporary);
}

OutputFile::~OutputFile() {
  flush_ = {};
  if (descriptor_ >= 0) ::close(descriptor_);
  const std::scoped_lock lock(unpublished().mutex);
  if (unpublished().paths.erase(temporary_) > 0) unlink(temporary_.c_str());
}

void OutputFile::fail_with_errno() const { fail("{}: cannot write: {}", path_, system_message()); }

void OutputFile::write_at(uint64_t offset, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail_with_errno();
    offset += written;
    bytes = bytes.subspan(written);
  }
  // The disk catches up meanwhile, so that close() has little left to wait for.
  constexpr uint64_t piece = 512 << 10;
  if (offset < flushed_to_ + piece) return;
  if (flush_.valid() && flush_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  await_flush();
  flushed_to_ = offset;
  flush_ = std::async([descriptor = descriptor_] { return fdatasync(descriptor) == 0 ? 0 : errno; });
}

void OutputFile::append(std::string_view bytes) {
  write_at(appended_, std::as_bytes(std::span(bytes)));
  appended_ += bytes.size();
}

void OutputFile::await_flush() {
  // The system reports a failed write only once, so a flush's failure must not be lost.
  errno = flush_.valid() ? flush_.get() : 0;
  if (errno != 0) fail_with_errno();
}

void OutputFile::close() {
  if (fdatasync(descriptor_) != 0) fail_with_errno();
  await_flush();
  if (::close(std::exchange(descriptor_, -1)) != 0) fail_with_errno();
}

void OutputFile::publish() {
  const std::scoped_lock lock(unpublished().mutex);
  std::error_code error;
  if (lacks_folder_) create_directories(std::filesystem::path(target_).parent_path(), error);
  if (error) fail("{}: cannot make its folder: {}", path_, error.message());
  if (rename(temporary_.c_str(), target_.c_str()) != 0) fail_with_errno();
  unpublished().paths.erase(temporary_);
}

void write_file(const std::string& path, std::string_view content) {
  OutputFile file(path);
  file.append(content);
  file.close();
  file.publish();
}

void abandon_output_files() {
  unpublished().mutex.lock();
  for (const std::string& path : unpublished().paths) unlink(path.c_str());
}

}  // namespace glow
