#pragma once

#include "look/look_file.h"

namespace glow {

/// How a caller reads the files that looks name.
struct LookReader {
  /// The text of a look file, or the one that an image records.
  std::function<std::string(const std::string& path)> read;
  std::function<bool(const std::string& name)> is_an_image;
};

/// Looks and options, in the order in which a command line gives them.
class LookRequest {
 public:
  /// A built-in look or a file. Each but the first starts another glow.
  void add_look(std::string name) { names_.push_back(std::move(name)); }
  /// `setting` for the look that was added last, or for the first if none has been.
  Setting for_last_look(Setting setting) const;
  /// The last of a field's values wins, so that a wrapper script's defaults can be overridden.
  void add_setting(Setting setting);
  /// Either of those, by the name of its option without the dashes.
  void add(const std::string& name, const std::string& value);

  const std::vector<Setting>& settings() const { return settings_; }
  /// With no look named, the settings apply to the defaults.
  LookFile load(const LookReader& reader) const;

 private:
  std::vector<std::string> names_;
  std::vector<Setting> settings_;
};

}  // namespace glow
