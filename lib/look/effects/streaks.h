#pragma once

#include "look/effect.h"

namespace glow {

/// A star on each light, with an energy of its own beside the glow's strength.
struct Streaks {
  int arms = 0;
  Animated strength = 0.15;
  Length length{25, true};
  Length width{0.2, true};
  double angle = 0;

  static void describe(auto& fields) {
    fields.group(lens_glare);
    fields.all_wait_for([](const auto& glow) { return get<Streaks>(glow.effects).arms > 0; });
    fields
        .add("streaks", "N", &Streaks::arms, integer_in(0, 64),
             "Arms of a star on each light, beside the glow; 2 is one line through it.")
        .slides(0, 16);
    fields
        .add("streak-strength", "S", &Streaks::strength, Animated::parse,
             "Energy of the streaks as a share of the source's. May be animated.")
        .slides(0, 1);
    fields
        .add("streak-length", "L", &Streaks::length, parse_length,
             "From the light to where an arm has faded out.")
        .slides(1, 150);
    fields.add("streak-width", "L", &Streaks::width, parse_length, "Sigma across an arm.").slides(0.05, 3);
    fields
        .add("streak-angle", "DEGREES", &Streaks::angle, parse_angle,
             "Of the first arm, anticlockwise from the right.")
        .slides(0, 180);
  }

  EffectTraits traits() const { return {.has_direction = arms > 0, .is_of_the_lens = true}; }
  void plan(EffectPlanner& planner) const;
  Reach reach(const EffectPlanner& planner) const;
};

}  // namespace glow
