#pragma once

// A TOML document as plain data, whichever library has parsed it.

#include <string>
#include <string_view>
#include <vector>

namespace glow {

// NOLINTNEXTLINE(misc-no-recursion): copying a tree copies its branches.
struct TomlNode {
  /// `scalar` is a number or a boolean, and `date` is anything that no setting takes.
  enum class Kind { table, list, string, scalar, date };

  Kind kind = Kind::table;
  /// In a table.
  std::string key;
  /// Of a string or a scalar.
  std::string text;
  /// 0 where the parser does not say.
  int line = 0;
  /// Those of a table are sorted by key.
  std::vector<TomlNode> items;

  /// Null where a table has no such key.
  const TomlNode* find(std::string_view name) const;
};

/// The parser, which is chosen when a program is linked: toml++ in toml_parser.cpp, or Python's own in the
/// Python module, which must build without toml++. It calls fail_syntax() for text that is not TOML.
TomlNode parse_toml_tree(std::string_view text, std::string_view source);
[[noreturn]] void fail_syntax(std::string_view source, int line, std::string_view reason);

}  // namespace glow
