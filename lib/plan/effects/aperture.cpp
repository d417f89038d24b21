#include "plan/convolution.h"

namespace glow {

void Aperture::plan(EffectPlanner& planner) const {
  if (!is_on() || planner.kernel_strength() == 0) return;
  const double stretch = planner.glow.aspect / planner.geometry.pixel_aspect;
  const double full_radius = reach(planner).y;
  const int halvings =
      halvings_for(full_radius, planner.pixels(airy_radius) * std::min(stretch, 1.0), planner);
  const double ring = std::ldexp(planner.pixels(airy_radius), -halvings);
  const double radius = std::ldexp(full_radius, -halvings);

  const PointSpread::Aperture pattern{
      .pupil = {to_integer(shape).value_or(0), angle, planner.images.aperture},
      .ring_x = ring * stretch,
      .ring_y = ring,
      .colour_spread = 1 + 2 * planner.glow.dispersion};
  const std::string key = fmt::format("aperture {} {} {} {} {} {} {}", pattern.pupil.blades, angle,
                                      fmt::ptr(pattern.pupil.image.memory().host.get()), stretch, ring,
                                      radius, pattern.colour_spread);
  add_convolution(planner, "diffraction", halvings,
                  {pattern, {around_zero(radius * stretch), around_zero(radius)}, false, key},
                  planner.kernel_strength());
}

Reach Aperture::reach(const EffectPlanner& planner) const {
  const double up = is_on() ? planner.pixels(get<Kernel>(planner.glow.effects).size) / 2 : 0;
  return {up * planner.glow.aspect / planner.geometry.pixel_aspect, up};
}

}  // namespace glow
