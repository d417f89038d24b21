#include "look/look.h"

namespace glow {
namespace {

EffectTraits either(const EffectTraits& a, const EffectTraits& b) {
  return {a.has_direction || b.has_direction, a.has_colour || b.has_colour};
}

}  // namespace

EffectTraits GlowSettings::traits() const {
  EffectTraits all{.has_direction = !dirt.empty(),
                   .has_colour = !dirt.empty() || dispersion != 0 || std::ranges::count(tint, tint[0]) != 3};
  for_each_effect(effects, [&](const auto& effect) { all = either(all, effect.traits()); });
  return all;
}

bool GlowSettings::needs_depth() const {
  return source.depth_range || (get<Gaussians>(effects).perspective && !get<Taps>(effects).is_on());
}

int GlowSettings::octave_count() const {
  const auto& taps = get<Taps>(effects);
  return taps.is_on() ? static_cast<int>(taps.level_weights.size()) : get<Gaussians>(effects).octaves;
}

EffectTraits Look::traits() const {
  EffectTraits all{.has_direction = cells.count() > 1};
  for (const GlowSettings& glow : glows) all = either(all, glow.traits());
  return all;
}

int Look::octave_count() const {
  return std::ranges::max(glows | std::views::transform(&GlowSettings::octave_count));
}

bool Look::needs_shape() const {
  return blend == Blend::behind ||
         std::ranges::any_of(glows, &SourceSettings::silhouette, &GlowSettings::source);
}

}  // namespace glow
