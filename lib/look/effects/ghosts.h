#pragma once

#include "look/effect.h"
#include "look/values.h"

namespace glow {

/// Reflections between the glasses of a lens, on the line through each light and the picture's centre.
struct Ghosts {
  int count = 0;
  Animated strength = 0.05;

  static void describe(auto& fields) {
    fields.group(rays_and_ghosts);
    fields.all_wait_for([](const auto& glow) { return get<Ghosts>(glow.effects).count > 0; });
    fields
        .add("ghosts", "N", &Ghosts::count, integer_in(0, 32),
             "Reflections of each light, through the picture's centre, in the shape of the aperture.")
        .slides(0, 16);
    fields
        .add("ghost-strength", "S", &Ghosts::strength, Animated::parse,
             "Energy of the ghosts as a share of the source's, less what leaves the frame. May be animated.")
        .slides(0, 0.5);
  }

  EffectTraits traits() const { return {.has_direction = count > 0, .has_colour = count > 0}; }
  void plan(EffectPlanner& planner) const;
  Reach reach(const EffectPlanner& planner) const;
};

}  // namespace glow
