#pragma once

#include <memory>

#include "engine/runtime.h"
#include "image/plane.h"

namespace glow {

/// A working image: planar float channels in rows padded for the filters. Copies share the samples.
class Surface {
 public:
  Surface() = default;
  /// Uninitialised, for a filter to write.
  Surface(const Box& box, int channels);
  /// With black padding, for a kernel that writes only the window.
  static Surface blank(const Box& box, int channels);
  static Surface zeros(const Box& box, int channels);
  static size_t bytes_for(const Box& box, int channels);

  bool empty() const { return box_.empty(); }
  const Box& box() const { return box_; }
  int channels() const { return channels_; }

  /// The same samples, as far as they lie in `rows`.
  Surface rows(Range rows) const;
  Plane plane(int channel) const;
  Colour colour() const { return {plane(0), plane(1), plane(2)}; }
  void clear() const;

  /// For kernels: the window, or the window with its padding.
  Buffer<float, 3> exact() const { return buffer(box_.width()); }
  Buffer<float, 3> padded() const;

 private:
  Buffer<float, 3> buffer(int width) const;
  float* row(int y, int channel) const;

  Box box_;
  int channels_ = 0;
  /// From one channel of a row to the next. A row's channels lie together, so a strip is one block.
  int stride_ = 0;
  std::shared_ptr<std::byte> first_;
};

}  // namespace glow
