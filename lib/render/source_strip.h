#pragma once

#include <span>

#include "render/engine.h"
#include "render/resident.h"

namespace glow {

/// The sum of the emitters over `strip`, graded and clamped as the plan says. May be empty where that is
/// black.
Surface source_strip(std::span<const Emitter> emitters, const Plan& plan, const Box& strip,
                     const Resident& resident);

/// Finite floats through a colour matrix. Each surface is its channel alone, or all three.
Surface mixed(const std::array<Surface, 3>& colour, const Matrix& m);

}  // namespace glow
