#pragma once

#include <span>
#include <string>
#include <vector>

#include "look/settings.h"

namespace glow {

/// A look that is being edited. The page holds it as text and sends it with every request, so undoing an edit
/// is sending an older one. Edits throw the usage Errors that the command line would.
struct Draft {
  Look look;
  /// By glow.
  std::vector<bool> muted;

  /// What is on the screen: the glows that are not muted.
  Look audible() const;

  /// Empty `text` gives the field its default. Terms are one to a line.
  void set(size_t glow, const Field& field, const std::string& text);
  /// Adds a term of that name, or removes it if it is there.
  void toggle(size_t glow, const Field& field, const std::string& name);
  /// Adds the glows of a built-in look, with the source that was chosen for `like`.
  void add(const std::string& builtin, size_t like, std::span<const Setting> options);
  void remove(size_t glow);
  /// Puts a built-in look in the place of every glow, in the same way. The canvas stays as it is.
  void replace(const std::string& builtin, size_t like, std::span<const Setting> options);
};

/// What Draft::set() reads back.
std::string value_of(const Field& field, const Look& look, size_t glow);

}  // namespace glow
