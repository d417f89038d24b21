#pragma once
// Files of many frames, as their codecs see them.

#include <string>
#include <string_view>
#include <vector>

#include "base/thread_pool.h"
#include "image/plane.h"

namespace glow {

struct Ratio {
  int64_t above = 1;
  int64_t below = 1;

  double value() const { return static_cast<double>(above) / static_cast<double>(below); }
};

struct Timing {
  /// In seconds.
  Ratio tick;
  /// In ticks: when each frame starts, and then when the last one ends.
  std::vector<int64_t> times;
  /// How often an animation is shown. 0 is for ever.
  int plays = 0;

  size_t frames() const { return times.size() - 1; }
  double seconds(size_t frame) const { return static_cast<double>(times[frame]) * tick.value(); }
  /// How long a frame lasts, in so many parts of a second. The rounding does not add up over the frames.
  int64_t duration(size_t frame, int parts) const;
};

class FrameDecoder {
 public:
  virtual ~FrameDecoder() = default;
  /// The next frame's planes, as they are stored.
  virtual std::vector<Plane> next() = 0;
};

class FrameEncoder {
 public:
  virtual ~FrameEncoder() = default;
  /// May be called from many threads. What it returns must be run in the frames' order.
  virtual Commit encode(std::vector<Plane> planes, size_t frame) = 0;
  virtual void finish() = 0;
};

/// By its content: "mov" (which MP4 is too), "matroska" (and WebM) or "gif", as ffmpeg names them, or "apng"
/// or "webp". Empty for a still, and for a file that cannot be read.
std::string_view movie_container(const std::string& path);

/// ffmpeg takes a GIF that is cut short for a shorter one, so its blocks are counted here.
struct GifOutline {
  /// Those that begin.
  size_t frames = 0;
  bool is_cut = false;
};
GifOutline outline_of_gif(const std::string& path);

/// Of the containers, the ones that no reader of images can open. `start` is the file's first 12 bytes or
/// more.
std::string_view video_container(std::string_view start);

}  // namespace glow
