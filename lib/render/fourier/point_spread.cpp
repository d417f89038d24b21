#include "render/fourier/point_spread.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "kernels.h"
#include "plan/resize.h"
#include "render/fourier/fourier.h"
#include "render/pixels/samples.h"

namespace glow {
namespace {

constexpr double green_wavelength = 550;
constexpr double bluest_wavelength = 410;
constexpr double reddest_wavelength = 690;

/// Cosines and sines of evenly spread directions. Angles turn anticlockwise, and y runs down.
std::vector<float> directions(int count, double first_degrees) {
  std::vector<float> pairs;
  for (int i = 0; i < count; ++i) {
    const double angle = (first_degrees / 180 + 2.0 * i / count) * std::numbers::pi;
    pairs.insert(pairs.end(), {static_cast<float>(std::cos(angle)), static_cast<float>(-std::sin(angle))});
  }
  return pairs;
}

Plane resized(const Plane& plane, const Box& to) {
  return filtered(grey(plane), plane.box(), resize(plane.box(), to), to)[0];
}

RgbPlanes draw_shape(const PointSpread::Star& star, const PointSpread& spread, ThreadPool& pool) {
  RgbPlanes colour;
  pool.for_each(spread.is_grey ? 1 : 3, [&](size_t c) {
    colour[c] = Plane(SampleType::float32, spread.box);
    cpu_device().run(kernels::star, {.arms = table_view(directions(star.arms, star.angle), 2),
                                     .width = star.pixel_width,
                                     .height = 1,
                                     .length = star.lengths[c],
                                     .sigma = star.sigma,
                                     .output = floats(colour[c])});
  });
  return spread.is_grey ? grey(colour[0]) : colour;
}

RgbPlanes draw_shape(const PointSpread::Picture& picture, const PointSpread& spread, ThreadPool& pool) {
  RgbPlanes colour;
  pool.for_each(spread.is_grey ? 1 : 3, [&](size_t c) {
    colour[c] = resized(picture.image[c], picture.places[c]).framed(spread.box);
  });
  return spread.is_grey ? grey(colour[0]) : colour;
}

Plane pupil_of(const PointSpread::Pupil& aperture, int diameter) {
  if (!aperture.image.empty()) {
    const Box& box = aperture.image.box();
    const auto side = [&](int pixels) {
      const int scaled = std::max(1, pixels * diameter / std::max(box.width(), box.height()));
      return Range{0, scaled}.moved(-scaled / 2);
    };
    return resized(aperture.image, {side(box.width()), side(box.height())});
  }
  const Range across = Range{0, 1}.grown(diameter / 2 + 1);
  Plane pupil(SampleType::float32, {across, across});
  cpu_device().run(kernels::pupil,
                   {.sides = table_view(directions(std::max(aperture.blades, 1), aperture.angle), 2),
                    .count = aperture.blades,
                    .radius = diameter / 2.0,
                    .output = floats(pupil)});
  return pupil;
}

RgbPlanes draw_shape(const PointSpread::Iris& iris, const PointSpread& spread, ThreadPool& /*pool*/) {
  // It is drawn large, on as much black as the kernel has around it, and then reduced.
  constexpr int radius = 96;
  const Plane pupil = pupil_of(iris.pupil, 2 * radius);
  const auto channel = [&](size_t c) {
    const auto side = [&](int pixels, double own_radius) {
      const double wanted = std::min(pixels * radius / (own_radius * iris.scales[c]), 2000.0);
      return Range{0, 1}.grown(static_cast<int>(std::lround((wanted - 1) / 2)));
    };
    return resized(
        pupil.framed({side(spread.box.width(), iris.radius_x), side(spread.box.height(), iris.radius_y)}),
        spread.box);
  };
  return spread.is_grey ? grey(channel(1)) : RgbPlanes{channel(0), channel(1), channel(2)};
}

/// The table of wavelengths that the Diffract kernel takes. Each channel responds to a Gaussian band of them.
std::vector<float> waves_of(const PointSpread::Aperture& aperture, double ring_in_samples) {
  constexpr int count = 15;
  constexpr Rgb peaks{610, green_wavelength, 460};
  constexpr double band = 30;
  std::vector<float> waves;
  for (int i = 0; i < count; ++i) {
    const double wavelength = std::lerp(bluest_wavelength, reddest_wavelength, i / (count - 1.0));
    const double scale = ring_in_samples * std::pow(green_wavelength / wavelength, aperture.colour_spread);
    waves.insert(waves.end(),
                 {static_cast<float>(scale / aperture.ring_x), static_cast<float>(scale / aperture.ring_y)});
    // A wider pattern is dimmer by its area.
    for (const double peak : peaks)
      waves.push_back(
          static_cast<float>(scale * scale * std::exp(-std::pow((wavelength - peak) / band, 2) / 2)));
  }
  return waves;
}

/// Fraunhofer diffraction: the pattern is the power of the pupil's spectrum.
RgbPlanes draw_shape(const PointSpread::Aperture& aperture, const PointSpread& spread, ThreadPool& pool) {
  // In a transform of n samples, a disc that is d wide has its first dark ring at 1.22 n / d. The pattern
  // ends at half of n.
  constexpr double first_ring = 1.2197;
  const double rings = std::max(spread.box.x.end / aperture.ring_x, spread.box.y.end / aperture.ring_y);
  const int diameter =
      std::clamp(static_cast<int>(2 * first_ring * rings * green_wavelength / bluest_wavelength), 128, 1600);
  const int size = std::max(1024, static_cast<int>(std::bit_ceil(static_cast<unsigned>(2.5 * diameter))));

  const Surface spectrum = spectrum_of(pupil_of(aperture.pupil, diameter), size, size, cpu_device(), pool);
  const Range around{-size / 2, size / 2};
  const Plane pattern(SampleType::float32, {around, around});
  const auto bands = cut(around, 64);
  pool.for_each(bands.size(), [&](size_t i) {
    cpu_device().run(kernels::power,
                     {.spectrum = spectrum.exact(), .output = floats(pattern.cropped({around, bands[i]}))});
  });

  const std::vector<float> waves = waves_of(aperture, first_ring * size / diameter);
  const Surface colour(spread.box, 3);
  const auto strips = cut(spread.box.y, 16);
  pool.for_each(strips.size(), [&](size_t i) {
    cpu_device().run(kernels::diffract, {.pattern = floats(pattern),
                                         .waves = table_view(waves, 5),
                                         .radius_x = spread.box.x.end,
                                         .radius_y = spread.box.y.end,
                                         .output = colour.rows(strips[i]).exact()});
  });
  return colour.planes();
}

double sum_of(const Plane& plane) {
  double sum = 0;
  for (int y = plane.box().y.begin; y < plane.box().y.end; ++y)
    sum = std::reduce(plane.row<float>(y).begin(), plane.row<float>(y).end(), sum);
  return sum;
}

}  // namespace

RgbPlanes draw(const PointSpread& spread, double total, ThreadPool& pool) {
  const RgbPlanes colour =
      std::visit([&](const auto& shape) { return draw_shape(shape, spread, pool); }, spread.shape);
  Matrix scales{};
  for (size_t c = 0; c < 3; ++c) {
    if (const double sum = sum_of(colour[c]); sum > 0) scales[c][c] = total / sum;
  }
  return transformed(colour, scales);
}

}  // namespace glow
