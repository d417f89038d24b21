#pragma once

#include <optional>
#include <string>

#include "look/animated.h"

namespace glow {

/// A place in the picture, as shares of its width and height from the top left.
struct Point {
  /// Absent where it is to be found in the picture.
  std::optional<std::pair<Animated, Animated>> place;
  /// What parse() reads back exactly.
  std::string text = "auto";

  /// "auto", "X,Y", or keys such as "1001:0.2,0.3;1012:0.8,0.3". Absent for "off".
  static std::optional<Point> parse(std::string_view text);

  bool is_animated() const { return place && !place->first.is_constant(); }
};

inline std::string to_text(const Point& point) { return point.text; }

}  // namespace glow
