#include "image/part.h"

#include <algorithm>

#include "base/error.h"

namespace glow {

std::vector<Channel> usual_channels(size_t count, SampleType type) {
  constexpr std::array<std::string_view, 4> layouts{"Y", "YA", "RGB", "RGBA"};
  std::vector<Channel> channels;
  for (const char letter : layouts.at(count - 1)) channels.push_back({{letter}, type});
  return channels;
}

Box checked_window(std::string_view what, int64_t left, int64_t top, int64_t right, int64_t bottom) {
  const int64_t width = right - left + 1;
  const int64_t height = bottom - top + 1;
  if (width < 1 || height < 1) fail("{} has no pixels", what);
  if (width > limits::side || height > limits::side) {
    fail("{} is {}x{}, past the limit of {} pixels a side", what, width, height, limits::side);
  }
  if (width * height > limits::pixels) {
    fail("{} is {}x{}, past the limit of {} pixels", what, width, height, limits::pixels);
  }
  if (std::max({-left, -top, right, bottom}) > limits::coordinate) {
    fail("{} lies at {},{}, past the limit of {} pixels from the origin", what, left, top,
         limits::coordinate);
  }
  return {{static_cast<int>(left), static_cast<int>(right + 1)},
          {static_cast<int>(top), static_cast<int>(bottom + 1)}};
}

void check_count(std::string_view file, int64_t count, int64_t limit, std::string_view things) {
  if (count > limit) fail("{}: has {} {}, past the limit of {}", file, count, things, limit);
}

}  // namespace glow
