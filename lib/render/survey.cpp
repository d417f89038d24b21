#include "render/survey.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>

#include "device/runtime.h"
#include "kernels.h"
#include "render/samples.h"

namespace glow {
namespace {

template <class Value>
Buffer<Value, 0> scalar(Value& value) {
  return Buffer<Value, 0>::make_scalar(&value);
}

uint32_t peak_bits(const Plane& plane) {
  uint32_t peak = 0;
  if (!plane.empty())
    run(plane.type() == SampleType::half ? glow_peak_half : glow_peak_float, bits(plane), scalar(peak));
  return peak;
}

template <class Bits, Bits exponent>
NonFinite locate_non_finite(const Plane& plane) {
  NonFinite found;
  if (peak_bits(plane) < exponent) return found;
  for (int y = plane.box().y.begin; y < plane.box().y.end; ++y) {
    int x = plane.box().x.begin;
    for (const Bits sample : plane.row<const Bits>(y)) {
      if ((sample & exponent) == exponent) found += {1, x, y};
      ++x;
    }
  }
  return found;
}

}  // namespace

float largest_magnitude(const Plane& plane) { return std::bit_cast<float>(peak_bits(plane)); }

bool is_black(const Plane& plane) { return peak_bits(plane) == 0; }

bool is_black(const RgbPlanes& colour) {
  return std::ranges::all_of(colour, [](const Plane& plane) { return is_black(plane); });
}

Extremes extremes_of(const RgbPlanes& colour) {
  Extremes found;
  if (colour[0].empty()) return found;
  run(colour[0].type() == SampleType::half ? glow_extremes_half : glow_extremes_float, bits(colour[0]),
      bits(colour[1]), bits(colour[2]), scalar(found.colourfulness), scalar(found.highest));
  return found;
}

bool is_opaque(const Plane& alpha, float tolerance) {
  if (alpha.empty()) return true;
  // Floats that are not negative are in the order of their bits, and the others come after them.
  const Plane bounds(alpha.type(), {{0, 2}, {0, 1}});
  constexpr std::array by_size{glow_bounds_uint8, glow_bounds_uint16, glow_bounds_uint32};
  run(by_size.at(size_of(alpha.type()) / 2), bits(alpha), bits(bounds).sliced(1));
  const Plane values = to_float(bounds);
  return std::ranges::all_of(values.row<float>(0),
                             [&](float value) { return std::abs(value - 1) <= tolerance; });
}

AlphaCounts& AlphaCounts::operator+=(const AlphaCounts& other) {
  return *this = {clear + other.clear, coloured + other.coloured, detailed + other.detailed,
                  outside + other.outside};
}

AlphaCounts count_alpha(const RgbPlanes& colour, const Plane& alpha) {
  // Above what dither, a denoiser or a lossy codec leaves in an empty pixel.
  const float black = is_coded(colour[0].type()) ? 1.5F / 255 : 1e-3F;
  const RgbPlanes values = to_float(colour);
  const Plane columns(SampleType::uint32, {alpha.box().x, {0, 4}});
  run(glow_census, bits(values[0]), bits(values[1]), bits(values[2]), bits(to_float(alpha)), black,
      bits(columns));
  const auto sum = [&](int row) {
    return std::reduce(columns.row<uint32_t>(row).begin(), columns.row<uint32_t>(row).end(), int64_t{0});
  };
  return {sum(0), sum(1), sum(2), sum(3)};
}

NonFinite& NonFinite::operator+=(const NonFinite& other) {
  if (other.count > 0 && (count == 0 || std::tie(other.y, other.x) < std::tie(y, x))) {
    x = other.x;
    y = other.y;
  }
  count += other.count;
  return *this;
}

NonFinite find_non_finite(const Plane& plane) {
  if (plane.type() == SampleType::half) return locate_non_finite<uint16_t, 0x7c00>(plane);
  if (plane.type() == SampleType::float32) return locate_non_finite<uint32_t, 0x7f80'0000>(plane);
  return {};
}

}  // namespace glow
