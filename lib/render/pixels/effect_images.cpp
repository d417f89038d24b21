#include "render/pixels/effect_images.h"

#include "render/pixels/mattes.h"
#include "render/pixels/recolour.h"
#include "render/pixels/survey.h"

namespace glow {

RgbPlanes light_of_picture(const std::string& name, std::span<const Plane> planes, const ColourSpace& space,
                           const Box& window, const std::optional<Primaries>& primaries) {
  const RgbPlanes codes{planes[0], planes[1], planes[2]};
  // A grey picture is not converted, because rounding would give it a trace of colour.
  const bool has_colour = extremes_of(of_one_type(codes)).colourfulness > 0;
  const Recolour decode(space, planes[0].type(), {.primaries = has_colour ? primaries : std::nullopt});
  const RgbPlanes colour = each_plane(decode(codes), [&](const Plane& linear) {
    return to_weight(planes.size() > 3 ? times_alpha(linear, planes[3]) : linear).framed(window);
  });
  const Extremes extremes = extremes_of(colour);
  if (extremes.highest == 0) fail("{}: is all black, so it would spread no light", name);
  // Grey takes one spectrum, not three.
  return extremes.colourfulness == 0 ? grey(colour[1]) : colour;
}

EffectImages effect_images(const GlowSettings& glow, const Geometry& geometry, const PictureLoader& load) {
  EffectImages images;
  if (const auto& kernel = get<Kernel>(glow.effects); kernel.is_on())
    images.kernel = load(kernel.file, geometry.primaries);
  if (const auto& aperture = get<Aperture>(glow.effects); aperture.is_a_file())
    images.aperture = load(aperture.shape, std::nullopt)[1];
  return images;
}

}  // namespace glow
