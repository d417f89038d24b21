#include "look/values.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"

namespace glow {
namespace {

/// A colour picker's hex digits are sRGB.
Tint parse_hex_tint(std::string_view text) {
  if (text.size() != 7 || text.find_first_not_of("0123456789abcdefABCDEF", 1) != std::string_view::npos) {
    fail_usage("'{}' is not of the form #rrggbb", text);
  }
  Tint tint{};
  for (size_t c = 0; c < tint.size(); ++c) {
    const double code = std::stoi(std::string(text.substr(1 + 2 * c, 2)), nullptr, 16) / 255.0;
    tint[c] = code <= 0.04045 ? code / 12.92 : std::pow((code + 0.055) / 1.055, 2.4);
  }
  return tint;
}

/// Whether what follows a name's last "=" was meant as a gain, right or wrong.
bool is_meant_as_gain(std::string_view text) {
  const std::string gain = lower(trim(text));
  return gain.empty() || gain.find_first_of("0123456789+-.") == 0 || gain == "nan" || gain == "inf" ||
         gain.starts_with("pulse") || gain.starts_with("flicker");
}

}  // namespace

Length parse_length(std::string_view text) {
  const std::string length = lower(trim(text));
  const bool percent = length.ends_with('%');
  const size_t unit_size = length.ends_with("px") ? 2 : static_cast<size_t>(percent);
  const auto value = to_number(std::string_view(length).substr(0, length.size() - unit_size));
  if (!value || *value <= 0 || *value > (percent ? 1e3 : 1e6)) {
    fail_usage("'{}' is not a length such as 12% or 40px, above 0 and up to 1000% or 1000000px", text);
  }
  return {*value, percent};
}

Resolution parse_resolution(std::string_view text) {
  const std::string size = lower(trim(text));
  if (size.ends_with('%')) return {.percent = parse_number(size.substr(0, size.size() - 1), 0.01, 100)};
  const auto sides = split(size, 'x');
  if (sides.size() != 2) fail_usage("'{}' is not a resolution such as 512x512 or 50%", text);
  constexpr int longest = 16'384;
  return {parse_integer(sides[0], 1, longest), parse_integer(sides[1], 1, longest)};
}

Padding parse_padding(std::string_view text) {
  const std::string size = lower(trim(text));
  if (size == "auto") return {.is_automatic = true};
  const auto pixels = to_integer(size.substr(0, size.size() - (size.ends_with("px") ? 2 : 0)));
  if (!pixels || *pixels < 0 || *pixels > most_padding)
    fail_usage("'{}' is neither auto nor a number of pixels from 0 to {}", text, most_padding);
  return {*pixels};
}

Cells parse_cells(std::string_view text) {
  constexpr int most = 65'536;
  const std::string grid = lower(text);
  const auto counts = split(grid, 'x');
  if (counts.size() != 2) fail_usage("'{}' is not of the form COLUMNSxROWS, such as 8x4", text);
  const Cells cells{parse_integer(counts[0], 1, most), parse_integer(counts[1], 1, most)};
  if (cells.columns > most / cells.rows) fail_usage("'{}' is past the limit of {} cells", text, most);
  return cells;
}

Interval parse_interval(std::string_view text) {
  const auto ends = parse_numbers(text, -1e9, 1e9, 2);
  if (ends.size() != 2 || ends[1] - ends[0] < 1e-9)
    fail_usage("'{}' is not of the form LO,HI with LO below HI", text);
  return {ends[0], ends[1]};
}

Tint parse_tint(std::string_view text) {
  text = trim(text);
  if (text.starts_with('#')) return parse_hex_tint(text);
  if (std::ranges::count(text, ',') != 2) fail_usage("'{}' is neither R,G,B nor #rrggbb", text);
  const auto channels = parse_numbers(text, 0, largest_gain, 3);
  return {channels[0], channels[1], channels[2]};
}

Term parse_term(std::string_view text) {
  const size_t equals = text.rfind('=');
  Term term{std::string(text)};
  if (equals != std::string_view::npos && is_meant_as_gain(text.substr(equals + 1))) {
    term = {std::string(text.substr(0, equals)), Animated::parse(text.substr(equals + 1))};
  }
  if (term.name.empty()) fail_usage("'{}' has no name", text);
  return term;
}

std::string to_text(double number) { return fmt::format("{}", number); }
std::string to_text(std::span<const double> numbers) { return fmt::format("{}", fmt::join(numbers, ",")); }
std::string to_text(const Length& length) { return to_text(length.value) + (length.percent ? "%" : "px"); }
std::string to_text(const Interval& interval) { return fmt::format("{},{}", interval.low, interval.high); }

std::string to_text(const Term& term) {
  const bool needs_gain = term.gain.text() != "1" || term.name.contains('=');
  return needs_gain ? term.name + "=" + term.gain.text() : term.name;
}

std::string to_text(const Resolution& resolution) {
  if (resolution.width == 0) return to_text(resolution.percent) + "%";
  return fmt::format("{}x{}", resolution.width, resolution.height);
}

std::string to_text(const Padding& padding) {
  if (padding.is_automatic) return "auto";
  return padding.pixels > 0 ? std::to_string(padding.pixels) : "";
}

std::string to_text(const Cells& cells) {
  return cells.count() > 1 ? fmt::format("{}x{}", cells.columns, cells.rows) : "";
}

}  // namespace glow
