#pragma once

#include <numeric>
#include <utility>

#include "look/effects/taps.h"

namespace glow {

/// The ordinary glow: a sum of Gaussians, each half as wide as the last.
struct Gaussians {
  Length size{12, true};
  int octaves = 6;
  double falloff = 1;
  /// Narrowest first. If there are any, they replace `falloff`, and `octaves` is their number.
  std::vector<double> weights;
  /// The distance at which a light has a halo of this size.
  std::optional<double> perspective;

  static constexpr std::string_view title = "Gaussian spread";

  static void describe(auto& fields) {
    const auto drop_taps = [](auto& glow) { get<Taps>(glow.effects).weights.clear(); };
    const auto drop_taps_and_weights = [=](auto& glow) {
      drop_taps(glow);
      get<Gaussians>(glow.effects).weights.clear();
    };
    fields.group(title);
    fields.all_idle_if([](const auto& glow) { return get<Taps>(glow.effects).is_on() ? "beside taps" : ""; });
    fields
        .add("size", "L", &Gaussians::size, parse_length,
             "Sigma of the widest Gaussian: 12% of the display window's height, or 40px.")
        .slides(0.1, 80)
        .common()
        .before = drop_taps;
    fields
        .add("octaves", "N", &Gaussians::octaves, integer_in(1, most_octaves),
             "How many Gaussians, each half as wide as the last; 1 is a single blur.")
        .slides(1, 12)
        .also_idle_if([](const auto& glow) {
          const auto& own = get<Gaussians>(glow.effects);
          return own.weights.empty() || std::cmp_equal(own.octaves, own.weights.size()) ? ""
                                                                                        : "beside weights";
        })
        .before = drop_taps_and_weights;
    fields
        .add("falloff", "F", &Gaussians::falloff, number_in(0, 1000),
             "Each wider Gaussian weighs F times the narrower one.")
        .slides(0, 3)
        .common()
        .also_idle_if([](const auto& glow) {
          return get<Gaussians>(glow.effects).weights.empty() ? "" : "beside weights";
        })
        .before = drop_taps_and_weights;
    fields
        .add("weights", "A,B,...", &Gaussians::weights, numbers_in(0, largest_gain, most_octaves),
             "The Gaussians' weights, narrowest first, in place of octaves and falloff. Normalised.")
        .before = drop_taps;
    fields
        .add("perspective", "D", &Gaussians::perspective, number_in(1e-6, 1e9),
             "The size holds for a light at distance D, and one twice as far has a halo half as wide.")
        .slides(0.1, 100);
    fields.after_each([](auto& glow) { get<Gaussians>(glow.effects).count_weights(); });
  }

  void count_weights() {
    if (weights.empty()) return;
    if (std::reduce(weights.begin(), weights.end()) < 1e-30) fail_usage("the weights are all 0");
    octaves = static_cast<int>(weights.size());
  }

  static EffectTraits traits() { return {}; }
  void plan(EffectPlanner& planner) const;
  Reach reach(const EffectPlanner& planner) const;
};

}  // namespace glow
