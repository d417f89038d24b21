#pragma once

#include <cstddef>
#include <cstdint>
#include <future>
#include <span>
#include <string>
#include <string_view>

namespace glow {

/// A file that appears whole or not at all. It is written under a hidden name beside its own, and an older
/// file stays as it is until publish().
class OutputFile {
 public:
  /// Refuses at once what could not be published later. If it `makes_folders`, those that are missing appear
  /// only as it is published.
  explicit OutputFile(std::string path, bool makes_folders = false);
  /// Removes the file unless it was published.
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  const std::string& path() const { return path_; }

  /// For another process to write the file through.
  int descriptor() const { return descriptor_; }
  void write_at(uint64_t offset, std::span<const std::byte> bytes);
  /// After all that has been appended before.
  void append(std::string_view bytes);
  uint64_t appended() const { return appended_; }
  /// Waits for the disk, which is when some file systems first report that they are full.
  void close();
  /// Gives the closed file its name.
  void publish();

 private:
  [[noreturn]] void fail_with_errno() const;
  void await_flush();

  std::string path_;
  std::string target_;
  std::string temporary_;
  bool lacks_folder_ = false;
  int descriptor_ = -1;
  uint64_t appended_ = 0;
  uint64_t flushed_to_ = 0;
  /// Gives an errno, or 0.
  std::future<int> flush_;
};

/// Writes a whole file in the same way.
void write_file(const std::string& path, std::string_view content);

/// Removes every unpublished file, and holds up for good any thread that would make or publish another.
/// For a process that a signal is about to end.
void abandon_output_files();

}  // namespace glow
