// Look files are parsed by Python's tomllib, so that building the module needs nothing but what pip can get.

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <algorithm>

#include "look/toml_tree.h"
#include "look/values.h"

namespace glow {
namespace {

namespace nb = nanobind;

// NOLINTNEXTLINE(misc-no-recursion): Python's own limit bounds the depth.
TomlNode tree_of(nb::handle value, std::string key = "") {
  using enum TomlNode::Kind;
  TomlNode tree{.kind = scalar, .key = std::move(key)};
  if (nb::isinstance<nb::dict>(value)) {
    tree.kind = table;
    for (const auto [name, item] : nb::borrow<nb::dict>(value))
      tree.items.push_back(tree_of(item, nb::cast<std::string>(name)));
    std::ranges::sort(tree.items, {}, &TomlNode::key);
  } else if (nb::isinstance<nb::list>(value)) {
    tree.kind = list;
    for (const nb::handle item : value) tree.items.push_back(tree_of(item));
  } else if (nb::isinstance<nb::str>(value)) {
    tree.kind = string;
    tree.text = nb::cast<std::string>(value);
  } else if (nb::isinstance<nb::bool_>(value)) {
    tree.text = nb::cast<bool>(value) ? "true" : "false";
  } else if (nb::isinstance<nb::int_>(value)) {
    tree.text = nb::str(value).c_str();
  } else if (nb::isinstance<nb::float_>(value)) {
    tree.text = to_text(nb::cast<double>(value));
  } else {
    tree.kind = date;
  }
  return tree;
}

}  // namespace

TomlNode parse_toml_tree(std::string_view text, std::string_view source) {
  try {
    const nb::object decoded = nb::bytes(text.data(), text.size()).attr("decode")("utf-8-sig");
    return tree_of(nb::module_::import_("tomllib").attr("loads")(decoded));
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_ValueError) && !error.matches(PyExc_RecursionError)) throw;
    fail_syntax(source, 0, nb::str(error.value()).c_str());
  }
}

}  // namespace glow
