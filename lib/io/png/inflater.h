#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/files.h"

struct inflate_state;

namespace glow::png {

[[noreturn]] void fail_damaged(const std::string& path, std::string_view cause);

/// Gives a file's IDAT chunks again with their rows stored, not compressed. zlib, which libpng inflates with,
/// takes three times as long as ISA-L does.
class Inflater {
 public:
  /// The first IDAT chunk is at `start`.
  Inflater(const InputStream& file, const std::string& path, uint64_t start);
  ~Inflater();
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;

  /// Replaces `chunk` with the next one, whose checksum is left out: the file's own have been checked.
  void next(std::string& chunk);

 private:
  void load_more();

  const InputStream& file_;
  const std::string& path_;
  std::unique_ptr<inflate_state> state_;
  bool has_started_ = false;
  std::string input_;
  /// The place in the file, the bytes that its chunk still has, and the checksum of those before.
  uint64_t offset_;
  size_t left_ = 0;
  uint32_t checksum_ = 0;
};

}  // namespace glow::png
