#include "help.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace glow::app {
namespace {

enum class HelpStyle { text, markdown, man, names };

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
  for (const char letter : text) result += std::string(special.contains(letter), '\\') + letter;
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

std::string section(const HelpGroup& group, HelpStyle style) {
  std::string text;
  if (style == HelpStyle::text) text = fmt::format("\n{}:\n", group.title);
  if (style == HelpStyle::markdown) text = fmt::format("\n| {} | |\n|---|---|\n", group.title);
  if (style == HelpStyle::man) text = fmt::format(".SS {}\n", group.title);
  for (const HelpGroup::Option& option : group.options) text += entry(option, style);
  return text;
}

std::string whole_page(std::string page, const std::vector<HelpGroup>& groups, HelpStyle style) {
  for (const HelpGroup& group : groups) page += section(group, style);
  return page;
}

/// A command's own options come first, so those left out are the ones that it shares with others.
std::string first_screen(std::string page, const std::vector<HelpGroup>& groups) {
  constexpr int most_lines = 30;
  for (const HelpGroup& group : groups) {
    const std::string longer = page + section(group, HelpStyle::text);
    if (std::ranges::count(longer, '\n') > most_lines)
      return page +
             "\n--help=all lists every option, and --help=WORD those that mention it, such as --help=mask.\n";
    page = longer;
  }
  return page;
}

std::string options_about(std::string_view word, std::vector<HelpGroup> groups) {
  std::string page;
  for (HelpGroup& group : groups) {
    std::erase_if(group.options, [&](const HelpGroup::Option& option) {
      const std::string text =
          fmt::format("{} --{} {} {}", group.title, option.name, option.placeholder, option.description);
      return !lower(text).contains(lower(word));
    });
    if (!group.options.empty()) page += section(group, HelpStyle::text);
  }
  if (page.empty()) fail_usage("no option mentions '{}'; see --help=all", word);
  return page.substr(1);
}

}  // namespace

std::string help_page(const std::string& heading, const std::vector<HelpGroup>& groups,
                      std::string_view request) {
  if (request == "true") return first_screen(heading + "\n", groups);
  if (request == "all") return whole_page(heading + "\n", groups, HelpStyle::text);
  if (request == "markdown")
    return whole_page(fmt::format("```text\n{}\n```\n", heading), groups, HelpStyle::markdown);
  if (request == "man")
    return whole_page(fmt::format(".nf\n{}\n.fi\n", escaped(heading, "-")), groups, HelpStyle::man);
  if (request == "names") return whole_page("", groups, HelpStyle::names);
  return options_about(request, groups);
}

}  // namespace glow::app
