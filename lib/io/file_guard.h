#pragma once

#include <mutex>
#include <string>
#include <unordered_map>

namespace glow {

/// Hears of every file that a command reads or writes, and throws a usage Error for one that it would both
/// read and write, or write twice, under any name or link. May be used from many threads.
class FileGuard {
 public:
  /// A batch's line also keeps clear of the batch's own files, in `outer`.
  explicit FileGuard(FileGuard* outer = nullptr) : outer_(outer) {}

  void will_read(const std::string& path);
  void will_write(const std::string& path);
  /// Throws if a file that was announced by will_write() has since been wanted as an input.
  void check_still_free(const std::string& path);

 private:
  struct Use {
    std::string written_as;
    std::string read_as;
  };

  void note(const std::string& identity, const std::string& path, std::string Use::* role, bool is_own);

  FileGuard* outer_;
  std::mutex mutex_;
  std::unordered_map<std::string, Use> uses_;
};

}  // namespace glow
