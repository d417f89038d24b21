#pragma once

#include "look/fields.h"

namespace glow {

/// A field's value as someone gave it.
struct Setting {
  const Field* field;
  std::string text;
  /// Where it was given, for messages.
  std::string origin;
  /// It is for the glows of this GlowSettings::group.
  size_t group = 0;
  /// In place of `text`, from a look file.
  std::optional<Term> term;

  bool is_for(const GlowSettings& glow) const { return field->is_of_whole_look || glow.group == group; }
};

/// `look` with `settings` on top. A setting also drops what it takes the place of, such as a glow's taps when
/// a size is given, or its Cryptomatte terms when others are.
Look with_settings(Look look, std::span<const Setting> settings);

/// Throws a usage Error where one of the `settings` that gave `result` would undo another. A stored look is
/// not checked, and there full-frame wins.
void check_conflicts(std::span<const Setting> settings, const Look& result);

}  // namespace glow
