#pragma once

#include "device/device.h"
#include "image/plane.h"

namespace glow {

/// A working image on a device: planar channels, usually floats in rows padded for the filters.
/// Copies share the samples.
class Surface {
 public:
  Surface() = default;
  /// Uninitialised, for a filter to write.
  Surface(const Box& box, int channels, const Device& device = cpu_device());
  /// Uninitialised but for its padding, for a kernel that writes only the window.
  static Surface blank(const Box& box, int channels, const Device& device = cpu_device());
  static Surface zeros(const Box& box, int channels, const Device& device = cpu_device());
  /// Uninitialised and without padding.
  static Surface dense(SampleType type, const Box& box, int channels, const Device& device);
  /// The samples of `plane`, which are copied only if they are on another device.
  static Surface of(const Plane& plane, const Device& device);
  static size_t bytes_for(const Box& box, int channels);

  bool empty() const { return box_.empty(); }
  const Box& box() const { return box_; }
  int channels() const { return channels_; }
  SampleType type() const { return type_; }
  const Device& device() const { return *device_; }

  // Parts of the same samples. On a GPU, columns must start at a multiple of its alignment.
  Surface rows(Range rows) const;
  Surface columns(Range columns) const;
  Surface slice(Range channels) const;
  Surface channel(int index) const { return slice({index, index + 1}); }
  /// Its first row, in the place of each of `rows`. It stands in for a buffer that a kernel will not read.
  Surface repeated(Range rows) const;
  void clear() const;

  Plane plane(int channel = 0) const;
  RgbPlanes planes() const;
  Pixels pixels() const;
  /// From a GPU, a copy.
  Surface on_host() const;

  // For kernels: the window, the window with its padding, and the first channel as floats or as bits.
  View exact(halide_type_t type = halide_type_of<float>()) const { return view(box_.width(), type); }
  View padded() const;
  View floats() const { return flat(halide_type_of<float>()); }
  View bits() const { return flat(bits_type(type_)); }
  /// For a Fourier transform, which splits the rows three ways: into runs of `inner`, and then by `middle`
  /// and `outer`, whose strides are in rows.
  View folded(int inner, halide_dimension_t middle, halide_dimension_t outer) const;

 private:
  Surface(SampleType type, const Box& box, int channels, int stride, const Device& device);
  Surface at(ptrdiff_t samples) const;
  View view(int width, halide_type_t type) const;
  View flat(halide_type_t type) const;

  const Device* device_ = nullptr;
  Memory memory_;
  SampleType type_ = SampleType::float32;
  Box box_;
  int channels_ = 0;
  /// In samples. A row's channels lie together, so a strip is one block.
  int channel_stride_ = 0;
  int row_stride_ = 0;
};

}  // namespace glow
