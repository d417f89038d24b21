#pragma once

#include "io/module.h"

// See FormatsModule.
namespace glow::ocio {

ColourSpace find_colour_space(const std::string& name);
ColourTransform space_transform(const ColourSpace& space, bool decode);
ColourTransform view_transform(const ColourSpace& linear, const std::string& view);
ColourSpace view_space(const std::string& view);

}  // namespace glow::ocio
