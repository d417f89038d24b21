#include "image/plane.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

namespace glow {
namespace {

struct TypeFacts {
  std::string_view name;
  int bytes;
};
constexpr std::array<TypeFacts, 5> type_facts{
    {{"uint8", 1}, {"uint16", 2}, {"half", 2}, {"float", 4}, {"uint32", 4}}};

}  // namespace

int size_of(SampleType type) { return type_facts.at(static_cast<size_t>(type)).bytes; }
std::string_view name_of(SampleType type) { return type_facts.at(static_cast<size_t>(type)).name; }

Plane::Plane(SampleType type, const Box& box) : Plane(type, box, {}, box.width()) {
  if (!empty()) first_ = allocate(bytes());
}

Plane::Plane(SampleType type, const Box& box, Memory first, ptrdiff_t stride)
    : type_(type),
      sample_bytes_(size_of(type)),
      box_(box.empty() ? Box{} : box),
      first_(std::move(first)),
      stride_(stride) {}

Plane Plane::zeros(SampleType type, const Box& box) {
  Plane plane(type, box);
  std::fill_n(plane.first_.host.get(), plane.bytes(), std::byte{0});
  return plane;
}

Plane Plane::black(SampleType type, const Box& box) {
  return {type, box, zeros(type, {box.x, {0, 1}}).first_, 0};
}

Plane Plane::filled(float value, const Box& box) {
  Plane plane(SampleType::float32, box);
  for (int y = box.y.begin; y < box.y.end; ++y) std::ranges::fill(plane.row<float>(y), value);
  return plane;
}

Plane Plane::cropped(const Box& window) const {
  const Box kept = overlap(box_, window);
  if (kept.empty()) return {type_, {}};
  const ptrdiff_t skipped = (kept.y.begin - box_.y.begin) * stride_ + kept.x.begin - box_.x.begin;
  return {type_, kept, first_.at(skipped * sample_bytes_), stride_};
}

Plane Plane::moved(int dx, int dy) const { return {type_, box_.moved(dx, dy), first_, stride_}; }

Plane Plane::framed(const Box& window) const {
  if (overlap(box_, window) == window) return cropped(window);
  Plane padded = zeros(type_, window);
  padded.paste(*this);
  return padded;
}

void Plane::paste(const Plane& other) const {
  const Plane from = other.cropped(box_);
  const Plane to = cropped(other.box_);
  for (int y = to.box_.y.begin; y < to.box_.y.end; ++y) {
    std::memcpy(to.row(y).data(), from.row(y).data(), to.row_bytes());
  }
}

}  // namespace glow
