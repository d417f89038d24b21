#pragma once

#include <span>
#include <string_view>

namespace glow {

/// One of the look files in builtin/, which the build embeds.
struct BuiltinLook {
  std::string_view name;
  std::string_view text;
};

std::span<const BuiltinLook> builtin_looks();

/// Null where there is none of that name.
const BuiltinLook* find_builtin_look(std::string_view name);

/// Throws the usage Error for a name that is not a built-in look's, and says what else it is not.
[[noreturn]] void fail_unknown_look(std::string_view name, std::string_view or_else = "");

}  // namespace glow
