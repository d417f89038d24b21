#pragma once

#include <string>
#include <string_view>
#include <vector>

// One description of a command's options makes --help, the reference page, the man page and completion.
namespace glow::app {

struct HelpGroup {
  struct Option {
    std::string letter;
    std::string name;
    std::string placeholder;
    std::string description;
  };

  std::string title;
  std::vector<Option> options;
};

enum class HelpStyle { text, markdown, man, names };

/// What follows "--help=", or "true" for a bare --help.
HelpStyle parse_help_style(std::string_view text);

std::string help_page(const std::string& heading, const std::vector<HelpGroup>& groups, HelpStyle style);

}  // namespace glow::app
