#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/parse.h"
#include "look/look.h"

// The values of a Look as text. Each parser throws a usage Error that says what it expects.
namespace glow {

constexpr double largest_gain = 1e6;

Length parse_length(std::string_view text);
Resolution parse_resolution(std::string_view text);
Interval parse_interval(std::string_view text);
Tint parse_tint(std::string_view text);
/// NAME or NAME=GAIN.
Term parse_term(std::string_view text);

/// These give what the parsers read back exactly.
std::string to_text(double number);
std::string to_text(std::span<const double> numbers);
std::string to_text(const Length& length);
std::string to_text(const Resolution& resolution);
std::string to_text(const Interval& interval);
inline std::string to_text(const Animated& animated) { return animated.text(); }
inline std::string to_text(const std::string& text) { return text; }

}  // namespace glow
