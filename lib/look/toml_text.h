#pragma once

// Between TOML and values as the command line spells them.

#include "look/toml_tree.h"

namespace glow {

/// Errors give `source` and the line.
TomlNode parse_toml(std::string_view text, std::string_view source);

/// Such as "mine.toml: line 3".
std::string place(std::string_view source, int line);

/// A value as the command line would spell it.
std::string option_text(const TomlNode& node);

std::string toml_string(const std::string& text);
/// A number or a list of numbers as such, and anything else as a string.
std::string toml_value(const std::string& text);

}  // namespace glow
