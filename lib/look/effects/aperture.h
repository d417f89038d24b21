#pragma once

#include "base/text.h"
#include "look/effect.h"

namespace glow {

/// The diffraction pattern of an iris. It is a kernel that is computed, and takes its size and its share of
/// the strength from Kernel.
struct Aperture {
  /// A number of blades, 0 for a circle, or a file. Empty for none.
  std::string shape;
  double angle = 0;
  Length airy_radius{0.35, true};

  bool is_on() const { return !shape.empty(); }
  bool is_a_file() const { return is_on() && !to_integer(shape); }

  static std::string parse_shape(std::string_view text) {
    if (lower(text) == "circle") return "0";
    if (to_number(text) && parse_integer(text, 0) != 0) parse_integer(text, 3, 1000);
    return std::string(text);
  }

  static void describe(auto& fields) {
    fields.group(lens_glare);
    fields.all_wait_for([](const auto& glow) { return get<Aperture>(glow.effects).is_on(); });
    fields
        .add("aperture", "BLADES|circle|FILE", &Aperture::shape, parse_shape,
             "Convolve with this aperture's diffraction pattern, summed over wavelengths.")
        .file = [](auto& glow) {
      auto& own = get<Aperture>(glow.effects);
      return own.is_a_file() ? &own.shape : nullptr;
    };
    fields
        .add("aperture-angle", "DEGREES", &Aperture::angle, parse_angle,
             "Turns the blades, and so their spikes, anticlockwise.")
        .slides(0, 180);
    fields
        .add("airy-radius", "L", &Aperture::airy_radius, parse_length,
             "Scale of the diffraction: where a circle has its first dark ring at 550 nm.")
        .slides(0.05, 2);
  }

  EffectTraits traits() const {
    return {.has_direction = is_on(), .has_colour = is_on(), .is_of_the_lens = true};
  }
  void plan(EffectPlanner& planner) const;
  Reach reach(const EffectPlanner& planner) const;
};

}  // namespace glow
