#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "io/reader.h"

namespace glow {

/// Keeps what has been decoded of input files, for a caller that glows the same frame again and again. May be
/// used from many threads.
class DecodedFiles {
 public:
  using Opener = std::function<std::shared_ptr<const Reader>()>;

  /// The reader that `open` gave when this `key` was first asked for. It decodes each sample only once.
  std::shared_ptr<const Reader> get(const std::string& key, const Opener& open);
  /// Forgets the files that were used longest ago, until no more than `bytes` are kept. Those that have been
  /// used since the last call stay, and do not count.
  void trim(uint64_t bytes);

 private:
  class File;
  struct Entry {
    std::string key;
    std::shared_ptr<const File> file;
    bool is_in_use = true;
  };

  std::mutex mutex_;
  /// The latest to be used is first.
  std::list<Entry> files_;
};

}  // namespace glow
