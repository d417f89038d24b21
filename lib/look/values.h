#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/parse.h"
#include "look/animated.h"

// The kinds of value that a Look holds, and their text. Each parser throws a usage Error that says what it
// expects.
namespace glow {

using Tint = std::array<double, 3>;
constexpr Tint white{1, 1, 1};

/// A distance in pixels, or as a share of the display window's height.
struct Length {
  double value = 0;
  bool percent = false;

  double pixels(double height) const { return percent ? value / 100 * height : value; }
};

/// A size in pixels, or as a share of the frame's.
struct Resolution {
  int width = 0;
  int height = 0;
  /// Used where `width` is 0.
  double percent = 100;
};

/// What is added to the canvas on every side.
struct Padding {
  int pixels = 0;
  /// As much as the halo needs.
  bool is_automatic = false;

  bool is_wanted() const { return is_automatic || pixels > 0; }
};

/// How a sprite sheet is divided.
struct Cells {
  int columns = 1;
  int rows = 1;

  int count() const { return columns * rows; }
};

struct Interval {
  double low = 0;
  double high = 1;

  auto operator<=>(const Interval&) const = default;
};

/// min(max(scale × value + offset, 0), ceiling), on each channel.
struct Grade {
  double scale = 1;
  double offset = 0;
  std::optional<double> ceiling;

  bool is_identity() const { return *this == Grade{}; }
  bool operator==(const Grade&) const = default;
};

/// One thing that glows: a layer, some objects or some highlights.
struct Term {
  std::string name;
  Animated gain = 1.0;
  Tint tint = white;
  /// In place of the look's.
  std::optional<double> threshold;
};

constexpr double largest_gain = 1e6;
constexpr size_t most_octaves = 16;
constexpr int most_padding = 32'767;

inline auto number_in(double lowest, double highest) {
  return [=](std::string_view text) { return parse_number(text, lowest, highest); };
}
inline auto integer_in(int lowest, int highest) {
  return [=](std::string_view text) { return parse_integer(text, lowest, highest); };
}
inline auto numbers_in(double lowest, double highest, size_t most) {
  return [=](std::string_view text) { return parse_numbers(text, lowest, highest, most); };
}
inline std::string parse_name(std::string_view text) { return std::string(text); }
inline double parse_angle(std::string_view text) { return parse_number(text, -3600, 3600); }

Length parse_length(std::string_view text);
Resolution parse_resolution(std::string_view text);
Padding parse_padding(std::string_view text);
Cells parse_cells(std::string_view text);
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
/// Without its tint and its threshold, which only a look file can give.
std::string to_text(const Term& term);
/// Empty for none, and for one cell.
std::string to_text(const Padding& padding);
std::string to_text(const Cells& cells);
inline std::string to_text(const Animated& animated) { return animated.text(); }
inline std::string to_text(const std::string& text) { return text; }

}  // namespace glow
