#pragma once

#include "movie/probe.h"
#include "movie/process.h"

namespace glow {

/// Finds when a movie's frames are shown. Its packets nearly always tell, without being decoded.
class PacketList {
 public:
  /// Starts ffprobe on `input`.
  PacketList(std::string path, Arguments input);

  /// Throws if the container is damaged.
  void read(const std::string& container);
  /// Fills in the times of `facts`, whose tick, rate and codec are known. `length` is the stream's in ticks,
  /// or 0.
  void settle_times(MovieFacts& facts, int64_t length);

 private:
  Arguments asking_for(const std::string& entries) const;
  std::vector<int64_t> times_by_decoding() const;

  std::string path_;
  Arguments input_;
  Process ffprobe_;
  /// Of those that are shown, in the order in which they are stored.
  std::vector<int64_t> times_;
  /// Of the one that is shown last.
  int64_t last_duration_ = 0;
  /// Some are there only for the decoder, or come before the first that it can start from.
  bool has_hidden_ = false;
  bool has_doubtful_ = false;
};

}  // namespace glow
