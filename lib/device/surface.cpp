#include "device/surface.h"

#include <algorithm>

#include "image/padding.h"
#include "kernels.h"

namespace glow {

size_t Surface::bytes_for(const Box& box, int channels) {
  return sizeof(float) * padded_stride(box.width()) * channels * box.height();
}

Surface::Surface(SampleType type, const Box& box, int channels, int stride, const Device& device)
    : device_(&device),
      memory_(device.allocate(static_cast<size_t>(size_of(type)) * stride * channels *
                              std::max(box.height(), 1))),
      type_(type),
      box_(box),
      channels_(channels),
      channel_stride_(stride),
      row_stride_(stride * channels) {}

Surface::Surface(const Box& box, int channels, const Device& device)
    : Surface(SampleType::float32, box, channels,
              device.is_cpu() ? padded_stride(box.width()) : round_up(box.width(), device.alignment()),
              device) {}

Surface Surface::dense(SampleType type, const Box& box, int channels, const Device& device) {
  return {type, box, channels, box.width(), device};
}

Surface Surface::blank(const Box& box, int channels, const Device& device) {
  Surface surface(box, channels, device);
  // Filters compute the padding too, though it never reaches the window. Stray denormals there slow a CPU
  // down.
  if (!device.is_cpu()) return surface;
  auto* row = reinterpret_cast<float*>(surface.memory_.host.get());
  for (int i = 0; i < channels * box.height(); ++i, row += surface.channel_stride_)
    std::fill(row + box.width(), row + surface.channel_stride_, 0.F);
  return surface;
}

Surface Surface::zeros(const Box& box, int channels, const Device& device) {
  Surface surface(box, channels, device);
  surface.clear();
  return surface;
}

Surface Surface::of(const Plane& plane, const Device& device) {
  Surface surface;
  surface.device_ = &device;
  surface.type_ = plane.type();
  surface.box_ = plane.box();
  surface.channels_ = 1;
  surface.row_stride_ = static_cast<int>(plane.stride());
  surface.memory_ = device.fetch(plane).memory();
  return surface;
}

Surface Surface::at(ptrdiff_t samples) const {
  Surface part = *this;
  part.memory_ = memory_.at(samples * size_of(type_));
  return part;
}

Surface Surface::rows(Range rows) const {
  rows = overlap(box_.y, rows);
  Surface part = at(rows.empty() ? 0 : ptrdiff_t{rows.begin - box_.y.begin} * row_stride_);
  part.box_.y = rows;
  return part;
}

Surface Surface::columns(Range columns) const {
  columns = overlap(box_.x, columns);
  Surface part = at(columns.empty() ? 0 : columns.begin - box_.x.begin);
  part.box_.x = columns;
  return part;
}

Surface Surface::slice(Range channels) const {
  Surface part = at(ptrdiff_t{channels.begin} * channel_stride_);
  part.channels_ = channels.size();
  return part;
}

Surface Surface::repeated(Range rows) const {
  Surface same = *this;
  same.box_.y = rows;
  same.row_stride_ = 0;
  return same;
}

void Surface::clear() const {
  if (!empty()) device_->run(kernels::clear, {.output = padded()});
}

Surface Surface::on_host() const {
  Surface copy = *this;
  const size_t samples =
      static_cast<size_t>(box_.height() - 1) * row_stride_ + (channels_ - 1) * channel_stride_ + box_.width();
  copy.memory_ = device_->download(memory_, samples * size_of(type_));
  copy.device_ = &cpu_device();
  return copy;
}

Plane Surface::plane(int channel) const { return {type_, box_, this->channel(channel).memory_, row_stride_}; }

RgbPlanes Surface::planes() const {
  return channels_ == 1 ? grey(plane()) : RgbPlanes{plane(0), plane(1), plane(2)};
}

Pixels Surface::pixels() const {
  const ptrdiff_t size = size_of(type_);
  return {memory_, type_, box_, channels_, size, size * row_stride_, size * channel_stride_};
}

View Surface::view(int width, halide_type_t type) const {
  return {memory_,
          type,
          {{box_.x.begin, width, 1},
           {box_.y.begin, box_.height(), row_stride_},
           {0, channels_, channel_stride_}}};
}

View Surface::padded() const { return view(round_up(box_.width(), row_padding), halide_type_of<float>()); }

View Surface::flat(halide_type_t type) const {
  return {memory_, type, {{box_.x.begin, box_.width(), 1}, {box_.y.begin, box_.height(), row_stride_}}};
}

View Surface::folded(int inner, halide_dimension_t middle, halide_dimension_t outer) const {
  middle.stride *= row_stride_;
  outer.stride *= row_stride_;
  return {memory_,
          halide_type_of<float>(),
          {{box_.x.begin, box_.width(), 1},
           {0, inner, row_stride_},
           middle,
           outer,
           {0, channels_, channel_stride_}}};
}

}  // namespace glow
