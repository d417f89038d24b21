#include "engine/surface.h"

#include <algorithm>

#include "plan/binomial.h"

namespace glow {

size_t Surface::bytes_for(const Box& box, int channels) {
  return sizeof(float) * padded_stride(box.width()) * channels * box.height();
}

Surface::Surface(const Box& box, int channels)
    : box_(box),
      channels_(channels),
      stride_(padded_stride(box.width())),
      first_(allocate(bytes_for(box, channels))) {}

Surface Surface::blank(const Box& box, int channels) {
  Surface surface(box, channels);
  for (int y = box.y.begin; y < box.y.end; ++y) {
    for (int c = 0; c < channels; ++c) {
      std::fill(surface.row(y, c) + box.width(), surface.row(y, c) + surface.stride_, 0.F);
    }
  }
  return surface;
}

Surface Surface::zeros(const Box& box, int channels) {
  Surface surface(box, channels);
  surface.clear();
  return surface;
}

float* Surface::row(int y, int channel) const {
  return reinterpret_cast<float*>(first_.get()) +
         (ptrdiff_t{y - box_.y.begin} * channels_ + channel) * stride_;
}

Surface Surface::rows(Range rows) const {
  Surface part = *this;
  part.box_.y = overlap(box_.y, rows);
  if (!part.empty()) part.first_ = {first_, reinterpret_cast<std::byte*>(row(part.box_.y.begin, 0))};
  return part;
}

Plane Surface::plane(int channel) const {
  return {SampleType::float32,
          box_,
          {first_, reinterpret_cast<std::byte*>(row(box_.y.begin, channel))},
          stride_ * channels_};
}

void Surface::clear() const {
  if (!empty()) std::fill(row(box_.y.begin, 0), row(box_.y.end, 0), 0.F);
}

Buffer<float, 3> Surface::padded() const { return buffer(round_up(box_.width(), row_padding)); }

Buffer<float, 3> Surface::buffer(int width) const {
  const std::array<halide_dimension_t, 3> shape{{{box_.x.begin, width, 1},
                                                 {box_.y.begin, box_.height(), stride_ * channels_},
                                                 {0, channels_, stride_}}};
  return Buffer<float, 3>(row(box_.y.begin, 0), 3, shape.data());
}

}  // namespace glow
