#pragma once

#include <span>

#include "engine/engine.h"
#include "engine/surface.h"

namespace glow {

/// The sum of the emitters over `strip`, graded and clamped as the plan says. May be empty where that is
/// black.
Surface source_strip(std::span<const Emitter> emitters, const Plan& plan, const Box& strip);

/// Finite floats through a colour matrix.
Surface mixed(const Colour& colour, const Matrix& matrix);

}  // namespace glow
