#pragma once

#include <span>

#include "image/plane.h"

namespace glow {

/// Several channels in any regular layout, on the host or on a GPU.
struct Pixels {
  /// The first channel of the top left pixel.
  Memory first;
  SampleType type = SampleType::float32;
  Box box;
  int channels = 0;
  /// In bytes, and may be negative.
  ptrdiff_t pixel_stride = 0;
  ptrdiff_t row_stride = 0;
  ptrdiff_t channel_stride = 0;
  /// A batch has several images of this layout. What is said below of rows holds for each of them.
  int images = 1;
  ptrdiff_t image_stride = 0;

  /// With no gaps.
  static Pixels interleaved(Memory first, SampleType type, const Box& box, int channels);
  /// The plane may hold several images, one below the other.
  static Pixels of(const Plane& plane, int images = 1);

  // Parts of the same samples.
  Pixels rows(Range wanted) const;
  Pixels slice(Range wanted) const;
  Pixels some_images(Range wanted) const;
  /// The window that its images would fill, one below the other.
  Box stacked_box() const { return {box.x, {box.y.begin, box.y.begin + images * box.height()}}; }
  /// Of planar pixels.
  Plane plane(int channel) const;
  /// Of interleaved pixels: one plane, whose rows hold every sample of every channel.
  Plane as_one_plane() const;

  /// Every sample is aligned, and near enough to the others to be counted in 32 bits.
  bool suits_kernels() const;
  /// Both imply the above.
  bool is_planar() const;
  bool is_interleaved() const;

  /// Whether two of its own samples might share a byte. It says so of any layout whose pixels, rows and
  /// channels do not nest in some order.
  bool overlaps_itself() const;
  /// Whether the bytes from its first to its last hold any of `other`'s.
  bool may_overlap(const Pixels& other) const;
  /// Whether its channels are some of `other`'s.
  bool is_part_of(const Pixels& other) const;
  /// Whether the two may share memory other than pixel for pixel.
  bool is_shifted_over(const Pixels& other) const;

  uint64_t address() const;
  bool operator==(const Pixels&) const = default;
};

/// On the host. Both take a plane for each channel, and copy the rows that those share with `pixels`.
void unpack(const Pixels& pixels, std::span<const Plane> planes);
void pack(std::span<const Plane> planes, const Pixels& pixels);

}  // namespace glow
