#pragma once

#include "base/text.h"
#include "look/effect.h"
#include "look/point.h"
#include "look/values.h"

namespace glow {

/// Shafts of light from one point, with an energy of their own beside the glow's strength.
struct Rays {
  std::optional<Point> centre;
  Animated strength = 0.05;
  Length length{40, true};
  std::optional<Length> radius;
  double variation = 0;

  static void describe(auto& fields) {
    fields.group(rays_and_ghosts);
    fields.all_wait_for([](const auto& glow) { return get<Rays>(glow.effects).centre.has_value(); });
    fields
        .add("rays", "X,Y|auto|off", &Rays::centre, Point::parse,
             "Shafts of light from a point, in shares of the width and height from the top left, or from the "
             "brightest light. May be keys such as 1:0.2,0.3;24:0.8,0.3.")
        .is_animated = [](const auto& look, size_t glow) {
      const auto& point = get<Rays>(look.glows[glow].effects).centre;
      return point && point->is_animated();
    };
    fields
        .add("ray-strength", "S", &Rays::strength, Animated::parse,
             "Brightness of the rays. May be animated.")
        .slides(0, 1);
    fields.add("ray-length", "L", &Rays::length, parse_length, "The distance over which a ray fades to 1/e.")
        .slides(1, 150);
    fields
        .add("ray-radius", "L|none", &Rays::radius, parse_radius,
             "Only light within about this distance of the point casts rays.")
        .slides(1, 100);
    fields
        .add("ray-variation", "V", &Rays::variation, number_in(0, 2),
             "Makes some directions brighter than others, as uneven air does.")
        .slides(0, 2);
  }

  static std::optional<Length> parse_radius(std::string_view text) {
    return lower(trim(text)) == "none" ? std::nullopt : std::optional(parse_length(text));
  }

  EffectTraits traits() const { return {.has_direction = centre.has_value()}; }
  void plan(EffectPlanner& planner) const;
  Reach reach(const EffectPlanner& planner) const;
};

}  // namespace glow
