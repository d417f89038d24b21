#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "base/os/allocate.h"
#include "image/box.h"
#include "image/memory.h"

namespace glow {

enum class SampleType { uint8, uint16, half, float32, uint32 };

int size_of(SampleType type);
std::string_view name_of(SampleType type);
/// Whether samples are code values that stand for 0 … 1.
inline bool is_coded(SampleType type) { return type == SampleType::uint8 || type == SampleType::uint16; }

/// One channel's samples over a window. Copies share the samples, which only their maker writes.
/// Kernels take a plane on any device, but row(), paste() and a framed() that pads need it on the host.
class Plane {
 public:
  Plane() = default;
  /// Uninitialised.
  Plane(SampleType type, const Box& box);
  /// Over the samples that start at `first`, with rows `stride` samples apart.
  Plane(SampleType type, const Box& box, Memory first, ptrdiff_t stride);
  static Plane zeros(SampleType type, const Box& box);
  static Plane filled(float value, const Box& box);
  /// Zeros that take the memory of one row, and so must not be written.
  static Plane black(SampleType type, const Box& box);

  /// Whether both are views of the same samples.
  bool operator==(const Plane&) const = default;

  bool empty() const { return box_.empty(); }
  SampleType type() const { return type_; }
  const Box& box() const { return box_; }
  ptrdiff_t stride() const { return stride_; }
  const Memory& memory() const { return first_; }
  size_t row_bytes() const { return static_cast<size_t>(box_.width()) * sample_bytes_; }
  size_t bytes() const { return row_bytes() * box_.height(); }

  /// The row at `y`, from the window's left edge.
  template <class Sample = std::byte>
  std::span<Sample> row(int y) const {
    std::byte* start = first_.host.get() + (y - box_.y.begin) * stride_ * sample_bytes_;
    return {reinterpret_cast<Sample*>(start), row_bytes() / sizeof(Sample)};
  }

  /// The same samples, as far as they lie in `window`.
  Plane cropped(const Box& window) const;
  /// The same samples at another position.
  Plane moved(int dx, int dy) const;
  /// Exactly `window`, with 0 where this plane has no samples.
  Plane framed(const Box& window) const;
  /// Copies in the samples of `other`, of the same type, where the windows overlap.
  void paste(const Plane& other) const;

 private:
  SampleType type_ = SampleType::float32;
  int sample_bytes_ = 4;
  Box box_;
  Memory first_;
  ptrdiff_t stride_ = 0;
};

/// Red, green and blue. Grey is one plane three times.
using RgbPlanes = std::array<Plane, 3>;

inline RgbPlanes grey(const Plane& plane) { return {plane, plane, plane}; }

/// Gives new float planes. May be called from many threads.
using ColourTransform = std::function<RgbPlanes(const RgbPlanes& floats)>;

template <class Function>
RgbPlanes each_plane(const RgbPlanes& colour, const Function& function) {
  return {function(colour[0]), function(colour[1]), function(colour[2])};
}

}  // namespace glow
