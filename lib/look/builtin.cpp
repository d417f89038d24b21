#include "look/builtin.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"

namespace glow {

std::span<const BuiltinLook> builtin_looks() {
  static constexpr auto looks = std::to_array<BuiltinLook>({
#include "builtin_looks.inc"
  });
  return looks;
}

const BuiltinLook* find_builtin_look(std::string_view name) {
  const auto looks = builtin_looks();
  const auto found = std::ranges::find(looks, lower(name), &BuiltinLook::name);
  return found == looks.end() ? nullptr : &*found;
}

void fail_unknown_look(std::string_view name, std::string_view or_else) {
  std::vector<std::string> names;
  for (const BuiltinLook& look : builtin_looks()) names.emplace_back(look.name);
  fail_usage("'{}' is not a built-in look ({}){}{}", name, list_names(names), or_else,
             did_you_mean(name, names));
}

}  // namespace glow
