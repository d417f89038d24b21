#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>

#include "io/interleaved.h"
#include "io/reader.h"

namespace glow {

/// A reader for a format that can only be decoded from the top down. It keeps the rows that it decoded last,
/// and starts again if it is asked for earlier ones.
class RowReader : public Reader {
 public:
  class Decoder {
   public:
    virtual ~Decoder() = default;
    /// Fills `block` with the next rows.
    virtual void decode(const Interleaved& block) = 0;
  };

  std::vector<Plane> read(size_t part, std::span<const size_t> channels, Range rows) const override;
  void read_ahead(const std::function<bool()>& is_time) const override;
  void expect_passes() const override;
  uint64_t memory_needed() const override;

 protected:
  using Reader::Reader;

  /// What the decoder takes at a time.
  int rows_at_once_ = 32;

 private:
  virtual std::unique_ptr<Decoder> start() const = 0;

  Interleaved block(int index) const;
  /// Decodes the next block, or waits for the thread that is doing so.
  void advance(std::unique_lock<std::mutex>& lock) const;
  size_t room_in_blocks() const;

  mutable std::atomic<uint64_t> room_ = uint64_t{8} << 20;
  mutable std::mutex mutex_;
  mutable std::condition_variable advanced_;
  mutable std::map<int, Interleaved> blocks_;
  /// While this is set, one thread uses the decoder without the lock.
  mutable bool is_decoding_ = false;
  mutable std::unique_ptr<Decoder> decoder_;
  mutable std::exception_ptr error_;
  mutable int next_ = 0;
  mutable int starts_ = 0;
};

}  // namespace glow
