#include "help.h"

#include <fmt/format.h>

#include "base/parse.h"
#include "base/text.h"

namespace glow::app {
namespace {

/// Words of `text` in lines of at most `width`, all but the first indented.
std::string wrapped(std::string_view text, size_t indent, size_t width) {
  std::string lines;
  size_t column = indent;
  for (const std::string_view word : split(text, ' ')) {
    if (column > indent && column + 1 + word.size() > width) {
      lines += "\n" + std::string(column = indent, ' ');
    } else if (column > indent) {
      lines += ' ';
      ++column;
    }
    lines += word;
    column += word.size();
  }
  return lines;
}

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char letter : text)
    result += std::string(special.find(letter) != std::string_view::npos, '\\') + letter;
  return result;
}

std::string entry(const HelpGroup::Option& option, HelpStyle style) {
  constexpr size_t indent = 28;
  const std::string usage(
      trim(fmt::format("{}--{} {}", option.letter.empty() ? "" : "-" + option.letter + ", ", option.name,
                       option.placeholder)));
  switch (style) {
    case HelpStyle::markdown:
      return fmt::format("| `{}` | {} |\n", escaped(usage, "|"), escaped(option.description, "|*"));
    case HelpStyle::man:
      return fmt::format(".TP\n.B {}\n{}\n", escaped(usage, "-"), escaped(option.description, "-"));
    case HelpStyle::names: return fmt::format("--{}\n", option.name);
    default:
      return fmt::format("  {:{}}{}{}\n", usage, usage.size() < indent - 2 ? indent - 2 : 0,
                         usage.size() < indent - 2 ? "" : "\n" + std::string(indent, ' '),
                         wrapped(option.description, indent, 100));
  }
}

}  // namespace

HelpStyle parse_help_style(std::string_view text) {
  return text == "true" ? HelpStyle::text
                        : static_cast<HelpStyle>(parse_choice(text, "text|markdown|man|names"));
}

std::string help_page(const std::string& heading, const std::vector<HelpGroup>& groups, HelpStyle style) {
  std::string page;
  if (style == HelpStyle::text) page = heading + "\n";
  if (style == HelpStyle::markdown) page = fmt::format("```text\n{}\n```\n", heading);
  if (style == HelpStyle::man) page = fmt::format(".nf\n{}\n.fi\n", escaped(heading, "-"));
  for (const auto& [title, options] : groups) {
    if (style == HelpStyle::text) page += fmt::format("\n{}:\n", title);
    if (style == HelpStyle::markdown) page += fmt::format("\n| {} | |\n|---|---|\n", title);
    if (style == HelpStyle::man) page += fmt::format(".SS {}\n", title);
    for (const HelpGroup::Option& option : options) page += entry(option, style);
  }
  return page;
}

}  // namespace glow::app
