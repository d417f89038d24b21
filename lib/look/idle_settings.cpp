#include "look/idle_settings.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"

namespace glow {
namespace {

/// What `field` would need to have an effect in this glow, or nothing if it has one.
std::string_view lack_of(const Field& field, const GlowSettings& glow, const IdleScope& scope) {
  const std::string_view name = field.name;
  const SourceSettings& source = glow.source;
  // These switch their effects off, which a look may have had on.
  if (is_listed("streaks,rays,ghosts,ring-strength", name)) return "";
  if (field.may_wait && !field.why_idle(glow).empty()) return "the lens effect that it belongs to";
  const bool chooses =
      scope.has_mask || source.picks_objects() || !source.glow_layers.empty() || !source.mask_channel.empty();
  if (name == "glow-in-alpha" && source.glow_in_alpha && chooses)
    return "a job with no MASK and no other source";
  if (name == "id-layer" && source.ids.empty()) return "--id";
  if (name == "allow-unmatched" && !source.picks_objects() && source.excluded.empty() &&
      !scope.protects_objects)
    return "--crypto, --id or --exclude";
  if (name == "depth" && !glow.needs_depth()) return "--depth-range or --perspective";
  if ((name == "mask-as" || name == "mask-alpha") && source.ignores_masks())
    return source.silhouette ? "a mask, which --silhouette does not use"
                             : "a mask, which --full-frame does not use";
  const auto has_threshold = [](const Term& term) { return term.threshold.has_value(); };
  const bool thresholds = source.threshold || source.full_frame || (!chooses && !source.silhouette) ||
                          !source.speculars.empty() || std::ranges::any_of(source.cryptos, has_threshold) ||
                          std::ranges::any_of(source.ids, has_threshold) ||
                          std::ranges::any_of(source.glow_layers, has_threshold);
  return name == "knee" && !thresholds ? "--threshold" : "";
}

}  // namespace

std::vector<std::string> warnings_of_idle(std::span<const Setting> settings,
                                          std::span<const GlowSettings> glows, const IdleScope& scope) {
  std::vector<std::string> warnings;
  for (const Setting& setting : settings) {
    auto own = glows | std::views::filter([&](const GlowSettings& glow) { return setting.is_for(glow); });
    const auto lack = [&](const GlowSettings& glow) { return lack_of(*setting.field, glow, scope); };
    if (std::ranges::none_of(own, &std::string_view::empty, lack))
      warnings.push_back(fmt::format("{} has no effect: it needs {}", setting.origin, lack(own.front())));
  }
  return warnings;
}

}  // namespace glow
