#pragma once

#include <algorithm>
#include <cmath>
#include <ranges>

#include "look/effect.h"

namespace glow {

/// A filter given tap by tap and run at a working resolution, as a shader blurs. It replaces the Gaussians.
struct Taps {
  std::vector<double> weights;
  double scale = 1;
  double spacing = 1;
  std::vector<double> offsets;
  Resolution resolution;
  std::vector<double> level_weights{1};

  bool is_on() const { return !weights.empty(); }

  /// In pixels of the working resolution.
  double furthest_tap() const {
    double furthest = offsets.empty() ? static_cast<double>(weights.size()) / 2 : 0;
    for (const double offset : offsets) furthest = std::max(furthest, std::abs(offset));
    return furthest * spacing;
  }

  static void describe(auto& fields) {
    constexpr size_t most = 255;
    fields.group("Shader-style spread");
    fields.all_idle_if(
        [](const auto& glow) { return get<Taps>(glow.effects).is_on() ? "" : "without taps"; });
    fields
        .add("taps", "A,B,...", &Taps::weights, numbers_in(0, 1000, most),
             "A filter for x and for y, in place of the Gaussians. Not normalised.")
        .before = [](auto& glow) { get<Taps>(glow.effects).offsets.clear(); };
    fields.add("tap-scale", "S", &Taps::scale, number_in(0, 1000), "Multiplies every tap.").slides(0, 2);
    fields
        .add("tap-spacing", "D", &Taps::spacing, number_in(0.01, 64),
             "Working pixels from one tap to the next. A tap between pixels is bilinear.")
        .slides(0.5, 8);
    fields.add("tap-offsets", "A,B,...", &Taps::offsets, numbers_in(-128, 128, most),
               "Each tap's place, in units of the spacing, where they are not evenly spread.");
    fields.add("resolution", "WxH|P%", &Taps::resolution, parse_resolution,
               "The working size, reached by averaging areas and stretched back bilinearly.");
    fields.add("level-weights", "A,B,...", &Taps::level_weights, numbers_in(0, 1000, most_octaves),
               "Weights of the working size and of its halvings, each filtered on its own. Not normalised.");
    fields.after_each([](auto& glow) { get<Taps>(glow.effects).check(); });
  }

  void check() const {
    constexpr double limit = 512;
    if (furthest_tap() > limit)
      fail_usage("the taps reach past the limit of {} pixels; lower the resolution", limit);
    if (!offsets.empty() && offsets.size() != weights.size())
      fail_usage("{} offsets do not match {} taps", offsets.size(), weights.size());
  }

  EffectTraits traits() const {
    const auto opposite = [](double offset, double other) { return offset == -other; };
    return {.has_direction = !std::ranges::equal(weights, std::views::reverse(weights)) ||
                             !std::ranges::equal(offsets, std::views::reverse(offsets), opposite)};
  }
  void plan(EffectPlanner& planner) const;
  Reach reach(const EffectPlanner& planner) const;
};

}  // namespace glow
