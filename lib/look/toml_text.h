#pragma once

// Between TOML and values as the command line spells them.

// toml++ asserts things that are untrue of some mistyped files, such as "[=]", before it goes on to report
// them properly. With NDEBUG it would have the compiler assume them instead.
#define TOML_ASSERT(condition) static_cast<void>(0)
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include <string>

namespace glow {

/// Errors give `source` and the line.
toml::table parse_toml(std::string_view text, std::string_view source);

/// Such as "mine.toml: line 3".
std::string place(std::string_view source, const toml::source_region& region);

/// A value as the command line would spell it.
std::string option_text(const toml::node& node);

std::string toml_string(const std::string& text);
/// A number or a list of numbers as such, and anything else as a string.
std::string toml_value(const std::string& text);

}  // namespace glow
