#pragma once
// Frames as they cross a pipe to or from ffmpeg.

#include "io/animation.h"
#include "movie/coding.h"
#include "movie/process.h"

namespace glow {

/// ffmpeg's name for frames of that coding.
std::string pixel_format(const Coding& coding);

/// Absent where the pipe ends first.
std::optional<std::vector<Plane>> read_frame(const Process& ffmpeg, const Coding& coding, const Box& frame);

/// Sends frames as uncompressed Matroska, the simplest stream in which each has a time and a duration of its
/// own.
class FrameSender {
 public:
  /// Matroska's readers take no larger frame.
  static constexpr int64_t most_bytes = int64_t{1} << 28;

  FrameSender(Process& ffmpeg, const Coding& coding, const Box& frame, Ratio frames_a_second);

  /// In seconds, from 0.
  void send(std::span<const Plane> planes, double start, double end) const;

 private:
  Process& ffmpeg_;
  Coding coding_;
};

}  // namespace glow
