#include "look/settings.h"

#include <set>

#include "base/text.h"

namespace glow {
namespace {

/// These say that only a part of the frame glows.
bool chooses_a_source(const Field& field) {
  return is_listed("glow-in-alpha,glow-layer,crypto,id,mask-channel", field.name);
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
    if (chooses_a_source(field)) glow.source.full_frame = false;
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
    if (result.glows[glow].source.full_frame && chooses_a_source(field) &&
        (field.terms || !field.get(result, glow).empty()))
      fail_usage("cannot be used with full-frame, which makes everything glow; leave one out");
  });
}

}  // namespace glow
