#include "image/pixels.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "base/vectorised.h"
#include "image/strided.h"

namespace glow {
namespace {

using Rows = std::array<std::byte*, 4>;

template <class Sample, size_t channels>
[[gnu::always_inline]] inline void shuffle(std::byte* pixels, Rows rows, size_t width, bool into_rows) {
  auto* together = reinterpret_cast<Sample*>(pixels);
  const auto apart = [&](size_t c) { return reinterpret_cast<Sample*>(rows[c]); };
  if (into_rows) {
    GLOW_NO_OVERLAP
    for (size_t x = 0; x < width; ++x) {
      for (size_t c = 0; c < channels; ++c) apart(c)[x] = together[channels * x + c];
    }
    return;
  }
  GLOW_NO_OVERLAP
  for (size_t x = 0; x < width; ++x) {
    for (size_t c = 0; c < channels; ++c) together[channels * x + c] = apart(c)[x];
  }
}

/// For RGB and RGBA of any type.
GLOW_VECTORISED void shuffle_row(std::byte* pixels, size_t pixel_bytes, Rows rows, size_t width,
                                 bool into_rows) {
  switch (pixel_bytes) {
    case 3: return shuffle<uint8_t, 3>(pixels, rows, width, into_rows);
    case 4: return shuffle<uint8_t, 4>(pixels, rows, width, into_rows);
    case 6: return shuffle<uint16_t, 3>(pixels, rows, width, into_rows);
    case 8: return shuffle<uint16_t, 4>(pixels, rows, width, into_rows);
    case 12: return shuffle<uint32_t, 3>(pixels, rows, width, into_rows);
    default: return shuffle<uint32_t, 4>(pixels, rows, width, into_rows);
  }
}

void copy(const Pixels& all, std::span<const Plane> planes, bool into_planes) {
  const Pixels pixels = all.rows(planes[0].box().y);
  const Box& box = pixels.box;
  if (box.empty()) return;
  if (pixels.is_interleaved() && (pixels.channels == 3 || pixels.channels == 4)) {
    std::byte* row = pixels.first.host.get();
    for (int y = box.y.begin; y < box.y.end; ++y, row += pixels.row_stride) {
      Rows apart{};
      for (int c = 0; c < pixels.channels; ++c) apart[c] = planes[c].row(y).data();
      shuffle_row(row, pixels.pixel_stride, apart, box.width(), into_planes);
    }
    return;
  }
  for (int c = 0; c < pixels.channels; ++c) {
    const Strided own{pixels.first.host.get() + c * pixels.channel_stride, pixels.pixel_stride,
                      pixels.row_stride};
    into_planes ? copy_samples(own, planes[c].cropped(box)) : copy_samples(planes[c].cropped(box), own);
  }
}

struct Dimension {
  ptrdiff_t stride;
  int count;
};

std::array<Dimension, 4> dimensions_of(const Pixels& pixels) {
  return {{{pixels.pixel_stride, pixels.box.width()},
           {pixels.row_stride, pixels.box.height()},
           {pixels.channel_stride, pixels.channels},
           {pixels.image_stride, pixels.images}}};
}

/// The address of the lowest byte, and the one after the highest.
std::pair<uint64_t, uint64_t> extent_of(const Pixels& pixels) {
  std::pair extent{pixels.address(), pixels.address() + size_of(pixels.type)};
  for (const auto& [stride, count] : dimensions_of(pixels))
    (stride < 0 ? extent.first : extent.second) += stride * (count - 1);
  return extent;
}

}  // namespace

Pixels Pixels::interleaved(Memory first, SampleType type, const Box& box, int channels) {
  const ptrdiff_t size = size_of(type);
  return {std::move(first), type, box, channels, size * channels, size * channels * box.width(), size};
}

Pixels Pixels::of(const Plane& plane, int images) {
  const ptrdiff_t size = size_of(plane.type());
  Pixels pixels{plane.memory(), plane.type(), plane.box(), 1, size, size * plane.stride(), 0, images};
  if (images == 1) return pixels;
  pixels.box.y.end = pixels.box.y.begin + plane.box().height() / images;
  pixels.image_stride = pixels.row_stride * pixels.box.height();
  return pixels;
}

Pixels Pixels::rows(Range wanted) const {
  Pixels part = *this;
  part.box.y = overlap(box.y, wanted);
  if (!part.box.empty()) part.first = first.at((part.box.y.begin - box.y.begin) * row_stride);
  return part;
}

Pixels Pixels::slice(Range wanted) const {
  Pixels part = *this;
  part.first = first.at(wanted.begin * channel_stride);
  part.channels = wanted.size();
  return part;
}

Pixels Pixels::some_images(Range wanted) const {
  Pixels part = *this;
  part.first = first.at(wanted.begin * image_stride);
  part.images = wanted.size();
  if (part.images == 1) part.image_stride = 0;
  return part;
}

Plane Pixels::plane(int channel) const {
  return {type, box, first.at(channel * channel_stride), row_stride / size_of(type)};
}

Plane Pixels::as_one_plane() const {
  return {type, {{0, channels * box.width()}, box.y}, first, row_stride / size_of(type)};
}

uint64_t Pixels::address() const {
  return first.gpu ? first.offset : reinterpret_cast<uintptr_t>(first.host.get());
}

bool Pixels::suits_kernels() const {
  const int size = size_of(type);
  // Halide's own limit counts a whole stride for the last row or channel too.
  const auto is_usable = [&](const Dimension& along) {
    return along.stride % size == 0 &&
           std::abs(along.stride) / size * along.count < std::numeric_limits<int>::max();
  };
  const auto [low, high] = extent_of(*this);
  return address() % size == 0 && (high - low) / size < std::numeric_limits<int>::max() &&
         std::ranges::all_of(dimensions_of(*this), is_usable);
}

bool Pixels::is_planar() const {
  return images == 1 && pixel_stride == size_of(type) && row_stride > 0 && suits_kernels();
}

bool Pixels::is_interleaved() const {
  return channel_stride == size_of(type) && pixel_stride == channels * channel_stride && suits_kernels();
}

bool Pixels::overlaps_itself() const {
  auto dimensions = dimensions_of(*this);
  std::ranges::sort(dimensions, {}, [](const Dimension& along) { return std::abs(along.stride); });
  ptrdiff_t covered = size_of(type);
  for (const auto& [stride, count] : dimensions) {
    if (count > 1 && std::abs(stride) < covered) return true;
    covered += std::abs(stride) * (count - 1);
  }
  return false;
}

bool Pixels::may_overlap(const Pixels& other) const {
  const auto [low, high] = extent_of(*this);
  const auto [other_low, other_high] = extent_of(other);
  return first.gpu == other.first.gpu && first.block == other.first.block && low < other_high &&
         other_low < high;
}

bool Pixels::is_part_of(const Pixels& other) const {
  for (int start = 0; start + channels <= other.channels; ++start) {
    Pixels same = other.slice({start, start + channels});
    if (channels == 1) same.channel_stride = channel_stride;
    if (same == *this) return true;
  }
  return false;
}

bool Pixels::is_shifted_over(const Pixels& other) const {
  return may_overlap(other) && !is_part_of(other) && !other.is_part_of(*this);
}

void unpack(const Pixels& pixels, std::span<const Plane> planes) { copy(pixels, planes, true); }

void pack(std::span<const Plane> planes, const Pixels& pixels) { copy(pixels, planes, false); }

}  // namespace glow
