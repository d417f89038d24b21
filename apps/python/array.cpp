#include "array.h"

#include "base/error.h"
#include "base/parse.h"
#include "device/cuda.h"
#include "image/part.h"

namespace glow::python {
namespace {

namespace nb = nanobind;

bool is_on_host(int device) {
  return device == nb::device::cpu::value || device == nb::device::cuda_host::value;
}
bool is_on_cuda(int device) {
  return device == nb::device::cuda::value || device == nb::device::cuda_managed::value;
}

SampleType sample_type(const std::string& dtype) {
  constexpr std::array types{SampleType::uint8, SampleType::uint16, SampleType::half, SampleType::float32};
  return types.at(parse_choice(dtype, "uint8|uint16|float16|float32"));
}

}  // namespace

Array::Array(std::string name, nb::handle exporter, bool will_be_written) : name_(std::move(name)) {
  if (nb::ndarray<> writable; will_be_written && nb::try_cast(exporter, writable, false)) {
    array_ = nb::ndarray<nb::ro>(writable);
  } else if (!nb::try_cast(exporter, array_, false)) {
    throw nb::type_error(
        fmt::format("{}: is not an array of numbers whose memory can be shared", name_).c_str());
  } else if (will_be_written) {
    fail("{}: is read-only", name_);
  }
  if (!is_on_host(array_.device_type()) && !is_on_cuda(array_.device_type()))
    fail("{}: is on a device that is neither the CPU nor CUDA", name_);
}

nb::tuple Array::shape() const {
  nb::list sizes;
  for (size_t d = 0; d < array_.ndim(); ++d) sizes.append(array_.shape(d));
  return nb::tuple(sizes);
}

std::string Array::dtype() const {
  constexpr std::array kinds{"int", "uint", "float", "handle", "bfloat", "complex"};
  const nb::dlpack::dtype type = array_.dtype();
  if (type.code == static_cast<uint8_t>(nb::dlpack::dtype_code::Bool)) return "bool";
  if (type.code >= kinds.size() || type.lanes != 1) return "unknown";
  return kinds.at(type.code) + std::to_string(type.bits);
}

Pixels Array::pixels(std::string_view axes, int images) const {
  const SampleType type = with_context(name_, [&] { return sample_type(dtype()); });
  const auto count = [&](char axis) -> int64_t {
    return axes.contains(axis) ? array_.shape(axes.find(axis)) : 1;
  };
  // The stride of a dimension of one may be anything, and is given the value that keeps the layout regular.
  const auto stride = [&](char axis, ptrdiff_t otherwise) {
    return count(axis) == 1 ? otherwise : array_.stride(axes.find(axis)) * size_of(type);
  };
  if (axes.size() != array_.ndim() || count('C') < 1 || count('C') > 4 ||
      (count('N') != 1 && count('N') != images))
    fail("{}: does not have the layout {}", name_, axes);

  Pixels pixels{.type = type,
                .box = checked_window(name_, 0, 0, count('W') - 1, count('H') - 1),
                .channels = static_cast<int>(count('C')),
                .channel_stride = stride('C', size_of(type)),
                .images = images,
                .image_stride = stride('N', 0)};
  pixels.pixel_stride = stride('W', size_of(type));
  pixels.row_stride = stride('H', pixels.pixel_stride * pixels.box.width());
  pixels.first = is_on_cuda(array_.device_type())
                     ? with_context(name_, [&] { return cuda_memory(array_.data(), array_.device_id()); })
                     : Memory::borrowed(array_.data());
  return pixels;
}

}  // namespace glow::python
