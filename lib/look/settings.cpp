#include "look/settings.h"

#include <array>
#include <ranges>
#include <set>

#include "base/text.h"

namespace glow {
namespace {

/// These say that only a part of the frame glows.
bool chooses_a_source(const Field& field) {
  return is_listed("glow-in-alpha,glow-layer,crypto,id,mask-channel", field.name);
}

/// These each take the whole source from the beauty, in a way of their own.
constexpr std::array<std::pair<std::string_view, bool SourceSettings::*>, 2> whole_sources{
    {{"full-frame", &SourceSettings::full_frame}, {"silhouette", &SourceSettings::silhouette}}};

bool is_at_odds(const Field& field, std::string_view whole_source) {
  return field.name != whole_source &&
         (chooses_a_source(field) || std::ranges::contains(std::views::keys(whole_sources), field.name));
}

/// Calls `action` with each setting and the index of each glow that it is for.
void for_each_use(const Look& look, std::span<const Setting> settings,
                  const std::function<void(const Setting&, size_t)>& action) {
  for (const Setting& setting : settings) {
    for (size_t glow = 0; glow < look.glows.size(); ++glow) {
      if (setting.is_for(look.glows[glow])) with_context(setting.origin, [&] { action(setting, glow); });
    }
  }
}

/// An option for a look of several glows need have an effect in only one of them.
void check_has_effect(const Look& look, const Setting& setting) {
  std::string_view reason;
  for (const GlowSettings& glow : look.glows) {
    if (!setting.is_for(glow)) continue;
    reason = setting.field->why_idle(glow);
    if (reason.empty()) return;
  }
  if (!setting.field->may_wait) fail_usage("{}: has no effect {}", setting.origin, reason);
}

}  // namespace

Look with_settings(Look look, std::span<const Setting> settings) {
  for_each_use(look, settings, [&](const Setting& setting, size_t index) {
    const Field& field = *setting.field;
    GlowSettings& glow = look.glows[index];
    if (field.before) field.before(glow);
    if (field.terms) (glow.source.*field.terms).clear();
    for (const auto& [name, is_on] : whole_sources) {
      if (is_at_odds(field, name) && setting.text != "false") glow.source.*is_on = false;
    }
  });
  for_each_use(look, settings, [&](const Setting& setting, size_t glow) {
    if (!setting.term) return setting.field->set(look, glow, setting.text);
    (look.glows[glow].source.*setting.field->terms).push_back(*setting.term);
  });
  for (const Setting& setting : settings) check_has_effect(look, setting);
  // Once for a field, however many terms it was given.
  std::set<std::pair<const Field*, size_t>> checked;
  for_each_use(look, settings, [&](const Setting& setting, size_t glow) {
    const Field& field = *setting.field;
    if (field.after && field.why_idle(look.glows[glow]).empty() && checked.emplace(&field, glow).second)
      field.after(look.glows[glow]);
  });
  return look;
}

void check_conflicts(std::span<const Setting> settings, const Look& result) {
  for_each_use(result, settings, [&](const Setting& setting, size_t glow) {
    const Field& field = *setting.field;
    for (const auto& [name, is_on] : whole_sources) {
      if (result.glows[glow].source.*is_on && is_at_odds(field, name) &&
          (field.terms || !field.get(result, glow).empty()))
        fail_usage("cannot be used with {}, which makes everything glow; leave one out", name);
    }
  });
}

}  // namespace glow
