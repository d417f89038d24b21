#pragma once

#include <string>
#include <string_view>

#include "look/look.h"

namespace glow {

constexpr int look_format_version = 1;

/// The attribute of an EXR output that holds its look file.
constexpr std::string_view look_attribute = "glowtool:look";

struct LookFile {
  std::string description;
  Look look;
};

/// Reads TOML. Errors give `source` and the line.
LookFile parse_look_file(std::string_view text, std::string_view source);

/// TOML with every setting that applies, defaults included, so that it means the same in a later release.
std::string to_look_file(const Look& look);

}  // namespace glow
