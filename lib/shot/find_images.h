#pragma once

#include "render/context.h"
#include "shot/input_files.h"

namespace glow {

/// Adds to `pictures` the files that one of the look's glows names: its highlights, dirt, kernel and
/// aperture.
void find_images(InputFiles& files, const Look& look, const GlowSettings& glow, const Geometry& geometry,
                 RenderContext& context, GlowPictures& pictures);

}  // namespace glow
