#include "io/files.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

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

std::string read_start(const std::string& path, size_t bytes) {
  std::string text(std::min(bytes, regular_file_size(path)), '\0');
  std::ifstream stream(path, std::ios::binary);
  if (!stream.read(text.data(), std::ssize(text))) fail("{}: cannot read: {}", path, system_message());
  return text;
}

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

}  // namespace glow
