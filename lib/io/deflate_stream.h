#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace glow {

/// Appends deflate blocks that each end on a byte, through ISA-L. Once something has not fitted, size() is 0.
class DeflateStream {
 public:
  /// How hard to try. In noise, repeats other than runs are chance, and cost more than they save.
  enum class Effort { fixed_codes, runs, repeats };

  explicit DeflateStream(std::span<uint8_t> output);

  size_t size() const { return fits_ ? capacity_ - room_.size() : 0; }

  void append(std::span<const uint8_t> bytes);
  void store(std::span<const uint8_t> bytes);
  void compress(std::span<uint8_t> bytes, Effort effort, bool is_last);

 private:
  std::span<uint8_t> room_;
  size_t capacity_;
  bool fits_ = true;
  std::shared_ptr<std::byte> workspace_;
};

}  // namespace glow
