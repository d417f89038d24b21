#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "look/look.h"

namespace glow {

/// One setting of a Look. The table of these drives the options, --help, look files and the reference page.
struct Field {
  enum class Kind { flag, value, name, terms };
  struct Access {
    Kind kind;
    /// Appends, for terms.
    std::function<void(Look&, std::string_view)> set;
    /// Empty where the field is not set, and for terms.
    std::function<std::string(const Look&)> get;
    std::vector<Term> Look::* terms = nullptr;
  };

  std::string_view group;
  std::string_view name;
  std::string_view placeholder;
  Access access;
  std::string_view help;

  /// False for the Gaussians' fields in a look of taps, and the like.
  bool applies_to(const Look& look) const;
};

std::span<const Field> look_fields();
/// Throws a usage Error with the nearest right name.
const Field& find_field(std::string_view name);

/// A field's value as someone gave it.
struct Setting {
  const Field* field;
  std::string text;
  /// Where it was given, for messages.
  std::string origin;
  /// In place of `text`, from a look file.
  std::optional<Term> term;
};

/// `look` with `settings` on top. A setting also drops what it takes the place of, such as
/// a look's taps when a size is given, or its Cryptomatte terms when others are.
Look with_settings(Look look, std::span<const Setting> settings);

/// Throws a usage Error where one of the `settings` that gave `result` would undo another. A stored look is
/// not checked, and there full-frame wins.
void check_conflicts(std::span<const Setting> settings, const Look& result);

/// Whether the look depends on the frame number.
bool is_animated(const Look& look);

}  // namespace glow
