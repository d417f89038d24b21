#pragma once

// What kernels are called with. The build writes a struct of these for each kernel into kernels.h. None has
// a default, so a call that leaves an argument out does not compile.

#include <HalideBuffer.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <vector>

#include "image/pixels.h"

namespace glow {

/// One of a GPU's allocations.
using Block = Halide::Runtime::Buffer<uint8_t, 1>;

/// Memory with a shape.
class View {
 public:
  View(Memory memory, halide_type_t type, std::initializer_list<halide_dimension_t> shape);

  /// The same samples, with their positions along one dimension moved.
  View translated(size_t dimension, int by) const;

  operator halide_buffer_t*();

 private:
  Memory memory_;
  std::array<halide_dimension_t, 5> shape_{};
  halide_buffer_t raw_{};
  Block rest_of_block_;
};

/// The unsigned integer of a sample's size.
inline halide_type_t bits_type(SampleType type) {
  return {halide_type_uint, static_cast<uint8_t>(8 * size_of(type))};
}
/// A plane's samples as unsigned integers, which is how kernels take those that may be NaN or infinite.
View bits(const Plane& plane);
std::array<View, 3> bits(const RgbPlanes& colour);
/// With x, y, the channel and the image as dimensions.
View bits(const Pixels& pixels);
/// The samples of a float plane that are known to be finite.
View floats(const Plane& plane);

/// Values on the host, which must outlive the view.
template <class Value>
View list_view(const std::vector<Value>& values) {
  return {
      Memory::borrowed(values.data()), halide_type_of<Value>(), {{0, static_cast<int>(values.size()), 1}}};
}
/// The same, as rows of `width`.
View table_view(const std::vector<float>& values, int width);

namespace kernels {

template <class Value>
struct Scalar {
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Scalar(Number number) : value(static_cast<Value>(number)) {}
  operator Value() const { return value; }

  Value value;
};

template <class Value, size_t count>
struct Scalars : std::array<Value, count> {
  template <class Number>
  Scalars(const std::array<Number, count>& numbers) {
    std::ranges::copy(numbers, this->begin());
  }
};

/// A kernel's function for each DeviceKind, or null where it has none.
template <class Arguments>
struct Table {
  std::array<typename Arguments::Function*, 3> functions;
};

}  // namespace kernels
}  // namespace glow
