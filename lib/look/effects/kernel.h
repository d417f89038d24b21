#pragma once

#include "look/effects/aperture.h"

namespace glow {

/// Each light becomes a picture from a file.
struct Kernel {
  std::string file;
  Length size{50, true};
  double mix = 1;

  bool is_on() const { return !file.empty(); }
  /// How many of a glow's effects share `mix` between them.
  static int count_in(const auto& glow) {
    return int{get<Kernel>(glow.effects).is_on()} + int{get<Aperture>(glow.effects).is_on()};
  }

  static void describe(auto& fields) {
    fields.group(lens_glare);
    fields.all_wait_for([](const auto& glow) { return count_in(glow) > 0; });
    fields.add_file(
        "kernel", &Kernel::file,
        "A grey or colour picture of a point of light, to convolve with. Each channel is normalised.");
    fields
        .add("kernel-size", "L", &Kernel::size, parse_length,
             "Height of the kernel or of the diffraction pattern.")
        .slides(1, 100);
    fields
        .add("kernel-mix", "M", &Kernel::mix, number_in(0, 1),
             "The share of the strength that goes to the kernel or aperture; the Gaussians keep the rest.")
        .slides(0, 1);
  }

  EffectTraits traits() const {
    return {.has_direction = is_on(), .has_colour = is_on(), .is_of_the_lens = true};
  }
  void plan(EffectPlanner& planner) const;
  Reach reach(const EffectPlanner& planner) const;
};

}  // namespace glow
