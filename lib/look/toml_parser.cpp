// toml++ asserts things that are untrue of some mistyped files, such as "[=]", before it goes on to report
// them properly. With NDEBUG it would have the compiler assume them instead.
#define TOML_ASSERT(condition) static_cast<void>(0)
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include "look/toml_tree.h"
#include "look/values.h"

namespace glow {
namespace {

int line_of(const toml::source_region& region) { return static_cast<int>(region.begin.line); }

// NOLINTNEXTLINE(misc-no-recursion): toml++ limits the depth.
TomlNode tree_of(const toml::node& node, std::string_view key = "") {
  using enum TomlNode::Kind;
  TomlNode tree{.kind = scalar, .key = std::string(key), .line = line_of(node.source())};
  if (const auto* entries = node.as_table()) {
    tree.kind = table;
    for (const auto& [name, item] : *entries) tree.items.push_back(tree_of(item, name.str()));
  } else if (const auto* items = node.as_array()) {
    tree.kind = list;
    for (const toml::node& item : *items) tree.items.push_back(tree_of(item));
  } else if (const auto* text = node.as_string()) {
    tree.kind = string;
    tree.text = text->get();
  } else if (const auto* flag = node.as_boolean()) {
    tree.text = flag->get() ? "true" : "false";
  } else if (const auto* integer = node.as_integer()) {
    tree.text = std::to_string(integer->get());
  } else if (const auto* number = node.as_floating_point()) {
    tree.text = to_text(number->get());
  } else {
    tree.kind = date;
  }
  return tree;
}

}  // namespace

TomlNode parse_toml_tree(std::string_view text, std::string_view source) {
  try {
    return tree_of(toml::parse(text));
  } catch (const toml::parse_error& error) {
    fail_syntax(source, line_of(error.source()), error.description());
  }
}

}  // namespace glow
