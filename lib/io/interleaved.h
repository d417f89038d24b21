#pragma once

#include <memory>
#include <span>
#include <vector>

#include "image/part.h"
#include "image/strided.h"

namespace glow {

/// Rows of pixels whose channels lie together, as every codec but EXR's has them. Copies share the samples.
class Interleaved {
 public:
  Interleaved() = default;
  /// Uninitialised.
  Interleaved(SampleType type, size_t channels, const Box& box);
  Interleaved(const Part& part, Range rows);
  /// Of planes of one type, over one window.
  static Interleaved of(std::span<const Plane> planes);
  static uint64_t bytes_for(const Part& part);

  const Box& box() const { return box_; }
  size_t row_bytes() const { return pixel_bytes() * box_.width(); }
  size_t pixel_bytes() const { return channels_ * size_of(type_); }
  size_t bytes() const { return row_bytes() * box_.height(); }
  uint8_t* row(int y) const {
    return reinterpret_cast<uint8_t*>(data_.get()) + (y - box_.y.begin) * row_bytes();
  }
  uint8_t* data() const { return row(box_.y.begin); }
  Strided channel(size_t index) const;

  /// Both take a plane for each channel, and copy the rows that it shares with this.
  void fill_from(std::span<const Plane> planes) const;
  void copy_to(std::span<const Plane> planes) const;

 private:
  void copy(std::span<const Plane> planes, bool into_planes) const;

  SampleType type_ = SampleType::uint8;
  size_t channels_ = 0;
  Box box_;
  std::shared_ptr<std::byte> data_;
};

/// As Reader::read() gives them, from `blocks` that hold all of `part`'s `rows`.
std::vector<Plane> planes_from(std::span<const Interleaved> blocks, const Part& part,
                               std::span<const size_t> channels, Range rows);

}  // namespace glow
