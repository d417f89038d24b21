#pragma once

#include "look/settings.h"

namespace glow {

/// What a job has besides its look.
struct IdleScope {
  bool has_mask = false;
  bool protects_objects = false;
};

/// A warning for each setting that has no effect on any of its `glows`. They are no error, so that one script
/// can serve for many looks.
std::vector<std::string> warnings_of_idle(std::span<const Setting> settings,
                                          std::span<const GlowSettings> glows, const IdleScope& scope);

}  // namespace glow
