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

/// `request` is "true" for a bare --help, which gets one screen. Otherwise it is what follows "--help=": all,
/// markdown, man or names for every option in that form, or any other word for the options that mention it.
std::string help_page(const std::string& heading, const std::vector<HelpGroup>& groups,
                      std::string_view request);

}  // namespace glow::app
