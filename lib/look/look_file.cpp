#include "look/look_file.h"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "base/text.h"
#include "look/fields.h"
#include "look/values.h"

namespace glow {
namespace {

std::string place(std::string_view source, const toml::source_region& region) {
  return fmt::format("{}: line {}", source, region.begin.line);
}

/// TOML is UTF-8, and a file's or a layer's name need not be. Any other byte is written as a character of
/// Unicode's last private plane.
constexpr char32_t first_stray_byte = 0x10'fe00;

std::string with_stray_bytes(std::string text) {
  // All of that plane starts with this byte, and hardly any text has it.
  if (text.find('\xf4') == std::string::npos) return text;
  for (int code = 128; code < 256; ++code) {
    const std::string byte(1, static_cast<char>(code));
    replace_all(text, to_utf8(byte, first_stray_byte), byte);
  }
  return text;
}

std::string scalar_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return with_stray_bytes(text->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* number = node.as_floating_point()) return to_text(number->get());
  fail_usage("expected a number, a text in quotes or a list of numbers");
}

/// A value as the command line would spell it.
std::string option_text(const toml::node& node) {
  if (!node.is_array()) return scalar_text(node);
  std::vector<std::string> items;
  for (const toml::node& item : *node.as_array()) items.push_back(scalar_text(item));
  return fmt::format("{}", fmt::join(items, ","));
}

Term read_term(const toml::table& table, std::string_view source) {
  Term term;
  for (const auto& entry : table) {
    with_context(place(source, entry.first.source()), [&] {
      const std::string text = option_text(entry.second);
      switch (parse_choice(entry.first.str(), "name|gain|tint|threshold")) {
        case 0: term.name = text; break;
        case 1: term.gain = Animated::parse(text); break;
        case 2: term.tint = parse_tint(text); break;
        default: term.threshold = parse_number(text, 0, 1e30);
      }
    });
  }
  if (term.name.empty()) fail_usage("{}: this term has no name", place(source, table.source()));
  return term;
}

Setting read_setting(const Field& field, const toml::node& node, std::string_view source) {
  Setting setting{&field, "", fmt::format("{}: {}", place(source, node.source()), field.name)};
  if (field.access.terms && node.is_table()) {
    setting.term = read_term(*node.as_table(), source);
  } else {
    setting.text = with_context(setting.origin, [&] { return option_text(node); });
  }
  return setting;
}

/// Where the string or the comment that starts at `at` ends.
size_t end_of_text(std::string_view text, size_t at) {
  const char mark = text[at];
  if (mark == '#') return text.find('\n', at);
  const std::string close(text.substr(at).starts_with(std::string(3, mark)) ? 3 : 1, mark);
  for (at += close.size(); at < text.size() && !text.substr(at).starts_with(close);)
    at += mark == '"' && text[at] == '\\' ? 2 : 1;
  return text.find_first_not_of(mark, std::min(at, text.size()));
}

/// toml++ takes a level of its stack for each dot in a key, and no setting has any.
void check_depth(std::string_view text, std::string_view source) {
  constexpr int most_dots = 8;
  int dots = 0;
  for (size_t at = 0; at < text.size();) {
    const char letter = text[at];
    at = letter == '#' || letter == '"' || letter == '\'' ? end_of_text(text, at) : at + 1;
    if (letter == '=' || letter == ',' || letter == '\n') dots = 0;
    if (letter == '.' && ++dots > most_dots)
      fail_usage("{}: has a key past the limit of {} dots", source, most_dots);
  }
}

toml::table parse_toml(std::string_view text, std::string_view source) {
  check_depth(text, source);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    fail_usage("{}: {}; a look file is TOML in UTF-8", place(source, error.source()), error.description());
  }
}

void check_version(const toml::node& node) {
  const int version = parse_integer(option_text(node), 1);
  if (version > look_format_version) {
    fail_usage("{} needs a newer glowtool; this one reads up to {}", version, look_format_version);
  }
}

std::string toml_string(const std::string& text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value(to_utf8(text, first_stray_byte)),
                                 toml::format_flags::allow_unicode_strings);
  return stream.str();
}

/// A number or a list of numbers as such, and anything else as text.
std::string toml_value(const std::string& text) {
  const auto items = split(text, ',');
  if (!std::ranges::all_of(items, [](std::string_view item) { return to_number(item).has_value(); })) {
    return toml_string(text);
  }
  return items.size() == 1 ? text : fmt::format("[{}]", fmt::join(items, ", "));
}

std::string term_table(std::string_view field, const Term& term) {
  std::string table = fmt::format("\n[[{}]]\nname = {}\ngain = {}\n", field, toml_string(term.name),
                                  toml_value(term.gain.text()));
  if (term.tint != white) table += fmt::format("tint = {}\n", toml_value(to_text(term.tint)));
  if (term.threshold) table += fmt::format("threshold = {}\n", *term.threshold);
  return table;
}

}  // namespace

LookFile parse_look_file(std::string_view text, std::string_view source) {
  const toml::table table = parse_toml(text, source);
  if (table.empty()) fail_usage("{}: is empty; `glowtool looks default` prints a look to start from", source);
  // First, because a newer format may have settings that are unknown here.
  if (const toml::node* version = table.get("version")) {
    with_context(place(source, version->source()) + ": version", [&] { check_version(*version); });
  }
  std::vector<Setting> settings;
  for (const auto& [key, node] : table) {
    const std::string_view name = key.str();
    if (name == "version" || name == "description") continue;
    const Field& field = *with_context(place(source, key.source()), [&] { return &find_field(name); });
    if (field.access.terms && node.is_array()) {
      for (const toml::node& item : *node.as_array()) settings.push_back(read_setting(field, item, source));
    } else {
      settings.push_back(read_setting(field, node, source));
    }
  }
  return {table["description"].value_or(""), with_settings({}, settings)};
}

std::string to_look_file(const Look& look) {
  std::string values = fmt::format("version = {}\n", look_format_version);
  std::string tables;
  for (const Field& field : look_fields()) {
    if (field.access.terms) {
      for (const Term& term : look.*field.access.terms) tables += term_table(field.name, term);
    }
    std::string text = field.access.get(look);
    if (text.empty() || !field.applies_to(look)) continue;
    if (field.access.kind == Field::Kind::name) text = toml_string(text);
    if (field.access.kind == Field::Kind::value) text = toml_value(text);
    values += fmt::format("{} = {}\n", field.name, text);
  }
  return values + tables;
}

}  // namespace glow
