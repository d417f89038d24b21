#include "render/pixels/survey.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "device/device.h"
#include "kernels.h"
#include "render/pixels/samples.h"

namespace glow {
namespace {

constexpr uint16_t half_infinity = 0x7c00;
constexpr uint32_t float_infinity = 0x7f80'0000;

/// Room on a device for a kernel's few results.
struct Answer {
  Answer(const Plane& surveyed, SampleType type, int count)
      : device(device_of(surveyed)), values(device.plane(type, {{0, count}, {0, 1}})) {}

  View as(halide_type_t type) const { return {values.memory(), type, {{0, values.box().width(), 1}}}; }
  /// Waits for a GPU.
  Plane on_host() const { return cpu_device().fetch(values); }

  const Device& device;
  Plane values;
};

/// With no stride, one row stands for them all.
Plane distinct_rows(const Plane& plane) {
  const Box& box = plane.box();
  return plane.stride() == 0 ? plane.cropped({box.x, {box.y.begin, box.y.begin + 1}}) : plane;
}

Content content_of(const Plane& plane, bool skips_fourth) {
  if (plane.empty()) return {};
  const bool is_half = plane.type() == SampleType::half;
  const int all_but_the_sign = is_half ? 0x7fff : 0x7fff'ffff;
  const Answer answer(plane, SampleType::uint32, 3);
  constexpr std::array by_size{kernels::lit_uint8, kernels::lit_uint16, kernels::lit_uint32};
  answer.device.run(by_size.at(size_of(plane.type()) / 2), {.input = bits(distinct_rows(plane)),
                                                            .mask = all_but_the_sign,
                                                            .skips_fourth = skips_fourth,
                                                            .found = answer.as(halide_type_of<uint32_t>())});
  const auto found = answer.values.row<const int>(0);
  const Range columns = plane.box().x;
  return {{columns.end - found[2], columns.begin + found[1]},
          std::cmp_less(found[0], is_half ? half_infinity : float_infinity)};
}

uint32_t peak_bits(const Plane& plane) {
  if (plane.empty()) return 0;
  const Answer peak(plane, SampleType::uint32, 1);
  peak.device.run(plane.type() == SampleType::half ? kernels::peak_half : kernels::peak_float,
                  {.input = bits(distinct_rows(plane)), .found = peak.as(halide_type_of<uint32_t>())});
  return peak.on_host().row<uint32_t>(0)[0];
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

Range lit_columns(const RgbPlanes& colour) {
  Range lit;
  for (const Plane& plane : colour) lit = joined(lit, content_of(plane, false).lit);
  return lit;
}

Content content_of(const Pixels& pixels) {
  const auto [samples, is_finite] = content_of(pixels.as_one_plane(), pixels.channels == 4);
  const Range lit{samples.begin / pixels.channels, round_up(samples.end, pixels.channels) / pixels.channels};
  return {lit.moved(pixels.box.x.begin), is_finite};
}

Extremes extremes_of(const RgbPlanes& colour) {
  if (colour[0].empty()) return {};
  const Answer answer(colour[0], SampleType::float32, 2);
  answer.device.run(colour[0].type() == SampleType::half ? kernels::extremes_half : kernels::extremes_float,
                    {.colour = bits(colour), .found = answer.as(halide_type_of<float>())});
  const Plane found = answer.on_host();
  return {found.row<float>(0)[0], found.row<float>(0)[1]};
}

bool is_opaque(const Plane& alpha, float tolerance) {
  if (alpha.empty()) return true;
  // The kernel compares bits. That sorts positive floats rightly, and puts negative ones and NaN above them,
  // where they fail the test.
  const Answer bounds(alpha, alpha.type(), 2);
  constexpr std::array by_size{kernels::bounds_uint8, kernels::bounds_uint16, kernels::bounds_uint32};
  bounds.device.run(by_size.at(size_of(alpha.type()) / 2),
                    {.input = bits(alpha), .found = bounds.as(bits_type(alpha.type()))});
  const Plane values = to_float(bounds.on_host());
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
  const Device& device = device_of(alpha);
  const Plane counts = device.plane(SampleType::uint32, {alpha.box().x, {0, 4}});
  device.run(kernels::count_alpha, {.colour = bits(to_float(colour)),
                                    .alpha = bits(to_float(alpha)),
                                    .black = black,
                                    .counts = bits(counts)});
  const Plane columns = cpu_device().fetch(counts);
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
  if (plane.type() == SampleType::half) return locate_non_finite<uint16_t, half_infinity>(plane);
  if (plane.type() == SampleType::float32) return locate_non_finite<uint32_t, float_infinity>(plane);
  return {};
}

}  // namespace glow
