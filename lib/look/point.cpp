#include "look/point.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/parse.h"
#include "base/text.h"

namespace glow {

std::optional<Point> Point::parse(std::string_view text) {
  constexpr double furthest = 20;
  std::string list = lower(trim(text));
  if (list == "off") return std::nullopt;
  if (list == "auto") return Point{};
  std::ranges::replace(list, ';', ',');
  const auto items = split(list, ',');
  const bool has_keys = list.contains(':');
  if (items.size() % 2 != 0 || (!has_keys && items.size() != 2))
    fail_usage("'{}' is neither auto, off, X,Y nor keys such as 1001:0.2,0.3;1012:0.8,0.3", text);
  const auto number = [](std::string_view item) { return parse_number(item, -furthest, furthest); };
  if (!has_keys) {
    const double x = number(items[0]);
    const double y = number(items[1]);
    return Point{{{x, y}}, fmt::format("{},{}", x, y)};
  }

  std::map<int, double> across;
  std::map<int, double> down;
  for (size_t i = 0; i < items.size(); i += 2) {
    const auto halves = split(items[i], ':');
    if (halves.size() != 2)
      fail_usage("the key '{},{}' is not of the form FRAME:X,Y", items[i], items[i + 1]);
    const int frame = parse_integer(halves[0]);
    if (!across.emplace(frame, number(halves[1])).second) fail_usage("frame {} has two keys", frame);
    down[frame] = number(items[i + 1]);
  }
  std::string keys;
  for (const auto& [frame, x] : across)
    keys += fmt::format("{}{}:{},{}", keys.empty() ? "" : ";", frame, x, down[frame]);
  return Point{{{Animated(across), Animated(down)}}, keys};
}

}  // namespace glow
