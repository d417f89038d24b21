#include <algorithm>
#include <cmath>
#include <numbers>

#include "image/padding.h"
#include "kernels.h"
#include "render/operations/operations.h"
#include "render/pixels/brightest_lights.h"
#include "render/steps.h"

namespace glow {
namespace {

using Place = std::array<double, 2>;
using std::numbers::pi;

// The distances between polar samples, in sigmas of the source's finest detail. Across the rays it holds only
// at the outermost radius, and is less everywhere else.
constexpr double radial_spacing = 1.3;
constexpr double widest_spacing = 1.6;
/// In ray radii. Beyond it the source has faded to 1e-7.
constexpr double faded = 4;

/// The rings and spokes that cover a window, as far as there is any source in it.
struct PolarGrid {
  PolarGrid(const Radiate& rays, const Box& window, Place centre)
      : radius_step(radial_spacing * rays.detail) {
    const auto offset_of = [&](double x, double y) {
      const Place place = rays.grid.place_of({x, y});
      return Place{place[0] - centre[0], place[1] - centre[1]};
    };
    const Place low = offset_of(window.x.begin - 1, window.y.begin - 1);
    const Place high = offset_of(window.x.end, window.y.end);
    first_radius = std::hypot(std::clamp(0.0, low[0], high[0]), std::clamp(0.0, low[1], high[1]));
    // From a centre outside the window, only a fan of the spokes crosses it.
    if (first_radius > 0) middle_angle = std::atan2(low[1] + high[1], low[0] + high[0]);
    double half_angle = first_radius > 0 ? 0 : pi;
    double last_radius = 0;
    for (const auto& [x, y] : {low, high, Place{low[0], high[1]}, Place{high[0], low[1]}}) {
      last_radius = std::max(last_radius, std::hypot(x, y));
      half_angle = std::max(half_angle, std::abs(std::remainder(std::atan2(y, x) - middle_angle, 2 * pi)));
    }
    if (rays.radius) last_radius = std::clamp(faded * *rays.radius, first_radius, last_radius);
    // The variation needs a thousand spokes to the circle, however small that is.
    angle_step = std::min(widest_spacing * rays.detail / std::max(last_radius, radius_step), 2 * pi / 1024);
    middle_column = static_cast<int>(half_angle / angle_step) + 2;
    box = {{0, 2 * middle_column + 1}, {0, static_cast<int>((last_radius - first_radius) / radius_step) + 2}};
  }

  double angle_at(int column) const { return middle_angle + (column - middle_column) * angle_step; }

  double radius_step;
  double first_radius = 0;
  double middle_angle = 0;
  double angle_step = 0;
  int middle_column = 0;
  Box box;
};

/// How much brighter than the others the ray at `angle` is.
double pattern_at(double angle, double variation) {
  constexpr std::array waves{5, 7, 8, 11, 14, 18, 23, 29, 37, 47, 60, 77};
  double noise = 0;
  for (int k = 1; const int wave : waves) {
    noise += std::sin(wave * angle + k * k) / std::sqrt(waves.size() / 2.0);
    ++k;
  }
  return std::exp(variation * noise - variation * variation / 2);
}

/// For the Trail kernel. They integrate exactly a source that is linear between its samples.
std::vector<float> trail_weights(const Radiate& rays, double step) {
  std::vector<float> weights;
  for (const double length : rays.lengths) {
    const double kept = std::exp(-step / length);
    const double mean = -std::expm1(-step / length) * length / step;
    for (const double weight : {kept, rays.gain * length * (mean - kept), rays.gain * length * (1 - mean)})
      weights.push_back(static_cast<float>(weight));
  }
  return weights;
}

/// The integral along each ray, in polar coordinates.
Surface trails(const Radiate& rays, const Surface& source, const PolarGrid& polar, Place centre,
               ThreadPool& pool) {
  const Device& device = source.device();
  const int columns = polar.box.width();
  std::vector<float> directions(2 * static_cast<size_t>(columns));
  std::vector<float> pattern(columns, 1);
  for (int column = 0; column < columns; ++column) {
    const double angle = polar.angle_at(column);
    directions[column] = static_cast<float>(std::cos(angle) / rays.grid.pixel[0]);
    directions[columns + column] = static_cast<float>(std::sin(angle) / rays.grid.pixel[1]);
    if (rays.variation > 0) pattern[column] = static_cast<float>(pattern_at(angle, rays.variation));
  }
  const std::vector<float> weights = trail_weights(rays, polar.radius_step);
  const std::array tables{device.upload(directions), device.upload(weights), device.upload(pattern)};
  const auto type = halide_type_of<float>();

  Surface result(polar.box, 3, device);
  const auto strips = cut(polar.box.x, device.is_cpu() ? row_padding : columns);
  pool.for_each(strips.size(), [&](size_t i) {
    const Surface samples({strips[i], polar.box.y}, 3, device);
    device.run(kernels::to_polar, {.input = source.exact(),
                                   .centre = rays.grid.index_of(centre),
                                   .first_radius = polar.first_radius,
                                   .radius_step = polar.radius_step,
                                   .directions = View(tables[0], type, {{0, columns, 1}, {0, 2, columns}}),
                                   .fade = rays.radius ? 1 / *rays.radius : 0,
                                   .output = samples.exact()});
    device.run(kernels::trail, {.input = samples.exact(),
                                .weights = View(tables[1], type, {{0, 3, 1}, {0, 3, 3}}),
                                .pattern = View(tables[2], type, {{0, columns, 1}}),
                                .first_hold = polar.first_radius / rays.variation_radius,
                                .hold_step = polar.radius_step / rays.variation_radius,
                                .output = result.columns(strips[i]).exact()});
  });
  return result;
}

Surface rays_from(Place centre, const Radiate& rays, const BufferJob& job) {
  const Surface& source = job.buffers[rays.from];
  const Device& device = source.device();
  const PolarGrid polar(rays, job.box, centre);
  const Surface sums = trails(rays, source, polar, centre, job.context.pool);

  const double cosine = std::cos(polar.middle_angle);
  const double sine = std::sin(polar.middle_angle);
  const Place& pixel = rays.grid.pixel;
  Surface output = Surface::blank(job.box, 3, device);
  const auto strips = strips_of(job.box.y, device);
  job.context.pool.for_each(strips.size(), [&](size_t i) {
    device.run(kernels::from_polar,
               {.input = sums.exact(),
                .centre = rays.grid.index_of(centre),
                .first_radius = polar.first_radius,
                .radius_step = polar.radius_step,
                .turn = std::array{pixel[0] * cosine, pixel[1] * sine, -pixel[0] * sine, pixel[1] * cosine},
                .middle_column = polar.middle_column,
                .angle_step = polar.angle_step,
                .decay = Rgb{1 / rays.lengths[0], 1 / rays.lengths[1], 1 / rays.lengths[2]},
                .output = output.rows(strips[i]).exact()});
  });
  return output;
}

}  // namespace

Surface make_buffer(const Radiate& rays, const BufferJob& job) {
  const auto lights =
      rays.guide ? brightest_lights(job.buffers[*rays.guide].on_host().planes()) : std::vector<Light>();
  if (lights.empty()) return rays_from(rays.centre, rays, job);
  Surface sum;
  for (DeviceTables tables; const Light& light : lights) {
    Radiate own = rays;
    own.gain *= light.share;
    const Surface more = rays_from(rays.guide_grid.place_of(light.centre), own, job);
    if (sum.empty()) {
      sum = more;
    } else {
      run_steps({}, more, sum, true, tables);
    }
  }
  return sum;
}

uint64_t scratch_bytes(const Radiate& rays, const Box& box) {
  // A centre just inside a corner needs the most.
  const Place corner = rays.grid.place_of({1.0 * box.x.begin, 1.0 * box.y.begin});
  return Surface::bytes_for(PolarGrid(rays, box, rays.guide ? corner : rays.centre).box, 3);
}

}  // namespace glow
