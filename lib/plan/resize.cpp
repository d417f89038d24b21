#include "plan/resize.h"

#include <algorithm>
#include <cmath>

namespace glow {

Step average_areas(Direction direction, Range from, Range to) {
  return make_step(direction, Step::Kind::resample, to, [&](int output, std::vector<Tap>& taps) {
    // In units of 1 / to.size() input pixels, in which every boundary is a whole number.
    const int64_t pixel = to.size();
    const int64_t begin = int64_t{output - to.begin} * from.size();
    const int64_t end = begin + from.size();
    for (int64_t input = begin / pixel; input * pixel < end; ++input) {
      const int64_t shared = std::min(end, (input + 1) * pixel) - std::max(begin, input * pixel);
      taps.push_back({from.begin + static_cast<int>(input), static_cast<double>(shared) / from.size()});
    }
  });
}

std::vector<Step> stretch_bilinearly(Direction direction, Range from, Range to, Edge edge) {
  return make_steps(direction, Step::Kind::resample, to, from, edge, [&](int output, std::vector<Tap>& taps) {
    double position = (output - to.begin + 0.5) * from.size() / to.size() - 0.5;
    if (edge != Edge::wrap) position = std::clamp(position, 0.0, from.size() - 1.0);
    const auto before = static_cast<int>(std::floor(position));
    taps.push_back({from.begin + before, 1 - (position - before)});
    if (position > before) taps.push_back({from.begin + before + 1, position - before});
  });
}

std::vector<Step> resize(const Box& from, const Box& to) {
  const auto along = [](Direction direction, Range old_range, Range new_range) {
    return new_range.size() < old_range.size() ? average_areas(direction, old_range, new_range)
                                               : stretch_bilinearly(direction, old_range, new_range)[0];
  };
  std::vector<Step> steps{along(Direction::y, from.y, to.y), along(Direction::x, from.x, to.x)};
  if (to.height() > from.height()) std::swap(steps[0], steps[1]);
  return steps;
}

}  // namespace glow
