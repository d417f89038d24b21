#include "io/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "base/error.h"

namespace glow {
namespace {

size_t regular_file_size(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) fail("{}: cannot open: {}", path, system_message());
  if (S_ISDIR(status.st_mode)) fail("{}: is a folder, not a file", path);
  if (!S_ISREG(status.st_mode)) fail("{}: is not a regular file", path);
  return status.st_size;
}

}  // namespace

InputStream::InputStream(std::string path)
    : path_(std::move(path)),
      size_(regular_file_size(path_)),
      descriptor_(open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail("{}: cannot open: {}", path_, system_message());
}

InputStream::~InputStream() { close(descriptor_); }

std::string InputStream::read(uint64_t offset, size_t bytes) const {
  std::string text(std::min(bytes, size_ - std::min(offset, size_)), '\0');
  for (size_t done = 0; done < text.size();) {
    const ssize_t got =
        pread(descriptor_, &text[done], text.size() - done, static_cast<off_t>(offset + done));
    if (got < 0 && errno != EINTR) fail("{}: cannot read: {}", path_, system_message());
    if (got == 0) text.resize(done);
    done += std::max<ssize_t>(got, 0);
  }
  return text;
}

std::string read_start(const std::string& path, size_t bytes) { return InputStream(path).read(0, bytes); }

std::string read_file(const std::string& path, size_t limit) {
  const size_t size = regular_file_size(path);
  if (size > limit) fail("{}: has {} bytes, past the limit of {}", path, size, limit);
  return read_start(path, size);
}

std::string resolved_path(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  // weakly_canonical() does not follow a link to a file that is yet to be written.
  for (int links = 0; links < 40 && fs::is_symlink(target, error); ++links) {
    target = target.parent_path() / fs::read_symlink(target, error);
  }
  const fs::path canonical = fs::weakly_canonical(target, error);
  return error ? target : canonical;
}

std::string file_identity(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return resolved_path(path);
  return fmt::format("{}:{}", status.st_dev, status.st_ino);
}

std::string file_version(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return "";
  return fmt::format("{}:{} {} {}.{} {}.{}", status.st_dev, status.st_ino, status.st_size,
                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

void FileWatch::check() const {
  if (file_version(path_) != version_) fail("{}: changed while it was being read; run this again", path_);
}

}  // namespace glow
