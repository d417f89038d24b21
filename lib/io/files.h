#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace glow {

/// Up to `bytes` from the start of a regular file. Anything else, such as a folder or a FIFO, is refused.
std::string read_start(const std::string& path, size_t bytes);

/// The whole of a regular file, which is refused if it is past `limit` bytes.
std::string read_file(const std::string& path, size_t limit);

/// Where writing to `path` would write: absolute, and through any symbolic links.
std::string resolved_path(const std::string& path);

/// The same for two names of one file, through any kind of link, whether or not it exists yet.
std::string file_identity(const std::string& path);

/// Changes whenever the file does, even if its time is set back.
std::string file_version(const std::string& path);

/// Notices a file that changes while it is being read. Make it before the file is opened.
class FileWatch {
 public:
  explicit FileWatch(std::string path) : path_(std::move(path)), version_(file_version(path_)) {}
  /// Throws if the file is no longer as it was.
  void check() const;

 private:
  std::string path_;
  std::string version_;
};

/// A file that is read in pieces, from any thread.
class InputStream {
 public:
  explicit InputStream(std::string path);
  ~InputStream();
  InputStream(const InputStream&) = delete;
  InputStream& operator=(const InputStream&) = delete;

  uint64_t size() const { return size_; }
  /// Shorter than `bytes` only where the file ends.
  std::string read(uint64_t offset, size_t bytes) const;

 private:
  std::string path_;
  uint64_t size_;
  int descriptor_;
};

}  // namespace glow
