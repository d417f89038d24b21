#pragma once

#include "look/settings.h"

namespace glow {

constexpr int look_format_version = 2;

/// The attribute of an EXR output that holds its look file.
constexpr std::string_view look_attribute = "glowtool:look";

struct LookFile {
  std::string description;
  Look look;
  std::vector<std::string> warnings;

  /// Adds the glows of `next`. The first look's blend and space hold for all, so a later one that has others
  /// gets a warning, unless `settings` will choose them.
  void append(LookFile next, std::string_view origin, std::span<const Setting> settings);
};

/// Gives the look that a `base` names.
using BaseLoader = std::function<LookFile(const std::string& name)>;

LookFile parse_builtin_look(const std::string& name);

/// Reads TOML of any format version. Errors give `source` and the line.
LookFile parse_look_file(std::string_view text, std::string_view source,
                         const BaseLoader& load_base = parse_builtin_look);

/// TOML with every setting that applies, defaults included, and no base, so that it means the same anywhere
/// and in a later release.
std::string to_look_file(const Look& look);

/// Whether the settings of an effect that is switched off are left out, or kept for when it is switched on.
enum class IdleSettings { dropped, kept };

/// Those of one glow that differ from the defaults. The first glow's include those of the whole look.
std::vector<Setting> changed_settings(const Look& look, size_t glow,
                                      IdleSettings idle = IdleSettings::dropped);
/// TOML with those alone, for people to read.
std::string to_short_look_file(const Look& look, IdleSettings idle = IdleSettings::dropped);

/// Text that is equal only for looks that give the same picture, each on its frame.
std::string look_at_frame(const Look& look, int frame_number);

}  // namespace glow
