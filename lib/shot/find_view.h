#pragma once

#include "image/view.h"
#include "render/context.h"

namespace glow {

/// The view that `viewing` asks for, if any, from light in the space `working` to samples of `type`.
std::optional<DisplayView> find_view(const Viewing& viewing, const ColourSpace& working, SampleType type,
                                     RenderContext& context);

/// Takes the option of this `name`, without its dashes, if it is one of a Viewing's.
bool set_viewing(Viewing& viewing, std::string_view name, const std::string& value);

}  // namespace glow
