#pragma once

// The pictures that kernels and apertures are given as, from a file or from memory.

#include <functional>

#include "image/colour_space.h"
#include "plan/make_plan.h"

namespace glow {

/// The linear light in `window` of a whole picture on the host. `planes` are its red, green and blue as they
/// are stored, and its alpha if that is straight. Refuses a black picture, by its `name`.
RgbPlanes light_of_picture(const std::string& name, std::span<const Plane> planes, const ColourSpace& space,
                           const Box& window, const std::optional<Primaries>& primaries);

/// Gives that for the picture of some name, in the same memory for as long as its spectra should be kept.
using PictureLoader = std::function<RgbPlanes(const std::string& name, const std::optional<Primaries>&)>;

EffectImages effect_images(const GlowSettings& glow, const Geometry& geometry, const PictureLoader& load);

}  // namespace glow
