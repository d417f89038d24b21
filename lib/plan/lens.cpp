#include "plan/lens.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "base/text.h"
#include "plan/axis.h"

namespace glow {
namespace {

/// A thinner line would show the grid that it is drawn on.
constexpr double thinnest_streak = 0.6;

Range around_zero(double reach) {
  constexpr double furthest = 16'384;
  if (reach > furthest) fail("the glare would reach {:.0f} pixels, past the limit of {}", reach, furthest);
  return Range{0, 1}.grown(static_cast<int>(std::ceil(reach)));
}

/// Undoes the blur of the way down to `level` and up again, for a picture with no fine detail.
Step sharpen(Direction direction, Range range, int level) {
  constexpr double any_sigma = 1000;
  const double variance =
      std::pow(std::ldexp(any_sigma, -level), 2) - std::pow(remaining_sigma(level, any_sigma), 2);
  return make_step(direction, Step::Kind::slide, range, [&](int output, std::vector<Tap>& taps) {
    taps.push_back({output, 1 + variance});
    for (const int side : {-1, 1})
      taps.push_back({*stand_in(output + side, range, Edge::clamp), -variance / 2});
  });
}

/// The convolution on a level of the pyramid. A star is drawn with the pyramid's blur allowed for.
Spread on_level(int depth, std::string name, const Geometry& geometry, const Convolution& convolution) {
  const Levels levels(geometry, convolution.edge);
  const Level level{depth, depth};
  const Box box = levels.box(level);
  Spread spread{.descent = levels.down({}, level)};
  size_t source = spread.add({fmt::format("source 1/{}", 1 << depth), box});
  if (depth > 0 && convolution.edge == Edge::mirror) {
    const Box& reach = convolution.spread.box;
    const Box wider{box.x.grown(reach.x.end), box.y.grown(reach.y.end)};
    source = spread.add(
        {"mirrored", wider, {{source, {levels.x.mirror(depth, wider.x), levels.y.mirror(depth, wider.y)}}}});
  }
  size_t result = spread.add({std::move(name), box, {{source}}, convolution});
  if (depth > 0 && !std::holds_alternative<PointSpread::Star>(convolution.spread.shape))
    result =
        spread.add({"sharpened",
                    box,
                    {{result, {sharpen(Direction::y, box.y, depth), sharpen(Direction::x, box.x, depth)}}}});
  spread.add({"glow", geometry.frame, {{result, levels.up(level, {})}}});
  return spread;
}

/// A pattern that is wider than the frame would need more memory than the frame does. It goes to the first
/// level where it is not, if its finest `detail`, in pixels, is still smooth there.
int depth_for(double reach, double detail, const Geometry& geometry) {
  constexpr double smooth = 8;
  constexpr double always_affordable = 512;
  const double affordable =
      std::max(always_affordable, std::min(geometry.frame.width(), geometry.frame.height()) / 2.0);
  int depth = 0;
  while (std::ldexp(reach, -depth) > affordable && std::ldexp(detail, -depth - 1) >= smooth) ++depth;
  return depth;
}

/// A picture's own size where it is to be shown at that, else the nearest odd one, which has a centre pixel.
Range place_of(double wanted, int own) {
  if (std::abs(wanted - own) < 0.5) return Range{0, own}.moved(-own / 2);
  return around_zero(std::floor(wanted / 2));
}

const void* address_of(const Plane& plane) { return plane.memory().host.get(); }

}  // namespace

Spread spread_by_streaks(const Look& look, const Geometry& geometry, double gain) {
  const double height = geometry.display.height();
  const double width = look.streak_width.pixels(height);
  // Like a Gaussian, on the coarsest level that holds them.
  int depth = 0;
  while (remaining_sigma(depth + 1, width) >= thinnest_streak) ++depth;

  PointSpread::Star star{look.streaks,
                         look.streak_angle,
                         {},
                         std::max(remaining_sigma(depth, width), thinnest_streak),
                         geometry.pixel_aspect};
  std::ranges::transform(dispersion_scales(look), star.lengths.begin(), [&](double scale) {
    return std::ldexp(scale * look.streak_length.pixels(height), -depth);
  });
  double reach_x = 0;
  double reach_y = 0;
  for (int arm = 0; arm < star.arms; ++arm) {
    const double angle = (star.angle / 180 + 2.0 * arm / star.arms) * std::numbers::pi;
    reach_x = std::max(reach_x, std::abs(std::cos(angle)) * star.lengths[0] + 6 * star.sigma);
    reach_y = std::max(reach_y, std::abs(std::sin(angle)) * star.lengths[0] + 6 * star.sigma);
  }
  const Box reach{around_zero(reach_x / star.pixel_width), around_zero(reach_y)};
  const std::string key =
      fmt::format("star {} {} {} {} {}", star.arms, star.angle, star.lengths, star.sigma, star.pixel_width);
  return on_level(depth, "streaks", geometry, {{star, reach, look.dispersion == 0, key}, look.edge, gain});
}

Spread spread_by_kernel(const Look& look, const Geometry& geometry, const RgbPlanes& image, double gain) {
  const Box& own = image[0].box();
  PointSpread::Picture picture{image};
  Box box{{0, 1}, {0, 1}};
  const double size = look.kernel_size.pixels(geometry.display.height());
  const double stretch = look.aspect / geometry.pixel_aspect;
  const int depth = depth_for(size / 2, size / own.height() * std::min(stretch, 1.0), geometry);
  for (size_t c = 0; c < 3; ++c) {
    const double height = std::ldexp(size, -depth) * dispersion_scales(look)[c];
    const double width = height * own.width() / own.height() * stretch;
    picture.places[c] = {place_of(width, own.width()), place_of(height, own.height())};
    box = hull(box, picture.places[c]);
  }
  const bool is_grey = look.dispersion == 0 && address_of(image[0]) == address_of(image[2]);
  const std::string key = fmt::format("picture {} {} {} {}", address_of(image[0]), to_text(picture.places[0]),
                                      to_text(picture.places[1]), to_text(picture.places[2]));
  return on_level(depth, "kernel", geometry, {{picture, box, is_grey, key}, look.edge, gain});
}

Spread spread_by_aperture(const Look& look, const Geometry& geometry, const Plane& image, double gain) {
  const double height = geometry.display.height();
  const double stretch = look.aspect / geometry.pixel_aspect;
  const int depth = depth_for(look.kernel_size.pixels(height) / 2,
                              look.airy_radius.pixels(height) * std::min(stretch, 1.0), geometry);
  const double ring = std::ldexp(look.airy_radius.pixels(height), -depth);
  const double reach = std::ldexp(look.kernel_size.pixels(height) / 2, -depth);
  const PointSpread::Aperture aperture{to_integer(look.aperture).value_or(0),
                                       look.aperture_angle,
                                       image,
                                       ring * stretch,
                                       ring,
                                       1 + 2 * look.dispersion};
  const std::string key = fmt::format("aperture {} {} {} {} {} {} {}", aperture.blades, aperture.angle,
                                      address_of(image), stretch, ring, reach, look.dispersion);
  return on_level(
      depth, "diffraction", geometry,
      {{aperture, {around_zero(reach * stretch), around_zero(reach)}, false, key}, look.edge, gain});
}

}  // namespace glow
