#include "look/toml_text.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace glow {
namespace {

/// TOML is UTF-8, and a file's or a layer's name need not be. Any other byte is written as a character of
/// Unicode's last private plane.
constexpr char32_t first_stray_byte = 0x10'fe00;

std::string with_stray_bytes(std::string text) {
  // All of that plane starts with this byte, and hardly any text has it.
  if (!text.contains('\xf4')) return text;
  for (int code = 128; code < 256; ++code) {
    const std::string byte(1, static_cast<char>(code));
    replace_all(text, to_utf8(byte, first_stray_byte), byte);
  }
  return text;
}

std::string scalar_text(const TomlNode& node) {
  if (node.kind == TomlNode::Kind::string) return with_stray_bytes(node.text);
  if (node.kind == TomlNode::Kind::scalar) return node.text;
  fail_usage("expected a number, a text in quotes or a list of numbers");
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

}  // namespace

const TomlNode* TomlNode::find(std::string_view name) const {
  const auto found = std::ranges::find(items, name, &TomlNode::key);
  return found == items.end() ? nullptr : &*found;
}

void fail_syntax(std::string_view source, int line, std::string_view reason) {
  fail_usage("{}: {}; a look file is TOML in UTF-8", place(source, line), reason);
}

TomlNode parse_toml(std::string_view text, std::string_view source) {
  check_depth(text, source);
  return parse_toml_tree(text, source);
}

std::string place(std::string_view source, int line) {
  return line > 0 ? fmt::format("{}: line {}", source, line) : std::string(source);
}

std::string option_text(const TomlNode& node) {
  if (node.kind != TomlNode::Kind::list) return scalar_text(node);
  std::vector<std::string> items;
  std::ranges::transform(node.items, std::back_inserter(items), scalar_text);
  return fmt::format("{}", fmt::join(items, ","));
}

std::string toml_string(const std::string& text) {
  std::string quoted = "\"";
  for (const char letter : to_utf8(text, first_stray_byte)) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += code < ' ' || code == 0x7f ? fmt::format("\\u{:04X}", code) : std::string(1, letter);
  }
  return quoted + '"';
}

std::string toml_value(const std::string& text) {
  const auto items = split(text, ',');
  if (!std::ranges::all_of(items, [](std::string_view item) { return to_number(item).has_value(); })) {
    return toml_string(text);
  }
  return items.size() == 1 ? text : fmt::format("[{}]", fmt::join(items, ", "));
}

}  // namespace glow
