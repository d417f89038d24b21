#pragma once

#include "look/effect.h"
#include "look/values.h"

namespace glow {

/// The coloured ring of a lens, round the picture's centre. It is brightest opposite a light.
struct Ring {
  Animated strength = 0.0;

  bool is_on() const { return !strength.is_constant() || strength.at(0) > 0; }

  static void describe(auto& fields) {
    fields.group(rays_and_ghosts);
    fields.all_wait_for([](const auto& glow) { return get<Ring>(glow.effects).is_on(); });
    fields
        .add(
            "ring-strength", "S", &Ring::strength, Animated::parse,
            "Energy of a lens's coloured ring, as a share of that of a light at the centre. May be animated.")
        .slides(0, 0.5);
  }

  EffectTraits traits() const { return {.has_direction = is_on(), .has_colour = is_on()}; }
  void plan(EffectPlanner& planner) const;
  Reach reach(const EffectPlanner& planner) const;
};

}  // namespace glow
