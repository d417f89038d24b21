#include "plan/convolution.h"

namespace glow {
namespace {

/// A picture's own size where it is to be shown at that, else the nearest odd one, which has a centre pixel.
Range place_of(double wanted, int own) {
  if (std::abs(wanted - own) < 0.5) return Range{0, own}.moved(-own / 2);
  return around_zero(std::floor(wanted / 2));
}

}  // namespace

void Kernel::plan(EffectPlanner& planner) const {
  if (!is_on() || planner.kernel_strength() == 0) return;
  const RgbPlanes& image = planner.images.kernel;
  const Box& own = image[0].box();
  const double full_height = planner.pixels(size);
  const double stretch = planner.glow.aspect / planner.geometry.pixel_aspect;
  const int halvings =
      halvings_for(full_height / 2, full_height / own.height() * std::min(stretch, 1.0), planner);

  PointSpread::Picture picture{image};
  Box box{{0, 1}, {0, 1}};
  std::string key = fmt::format("picture {}", fmt::ptr(image[0].memory().host.get()));
  for (size_t c = 0; c < 3; ++c) {
    const double height = std::ldexp(full_height, -halvings) * planner.dispersion_scales()[c];
    const double width = height * own.width() / own.height() * stretch;
    picture.places[c] = {place_of(width, own.width()), place_of(height, own.height())};
    box = hull(box, picture.places[c]);
    key += " " + to_text(picture.places[c]);
  }
  const bool is_grey = planner.glow.dispersion == 0 && image[0] == image[2];
  add_convolution(planner, "kernel", halvings, {picture, box, is_grey, key}, planner.kernel_strength());
}

Reach Kernel::reach(const EffectPlanner& planner) const {
  if (!is_on()) return {};
  const Box& own = planner.images.kernel[0].box();
  const double up = planner.pixels(size) * planner.dispersion_scales()[0] / 2 + 1;
  return {up * own.width() / own.height() * planner.glow.aspect / planner.geometry.pixel_aspect, up};
}

}  // namespace glow
