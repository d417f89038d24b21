#include "plan/taps.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "plan/resize.h"

namespace glow {
namespace {

/// The look's taps on whole pixels, relative to the output.
std::vector<Tap> whole_taps(const Look& look) {
  std::vector<Tap> taps;
  const double middle = static_cast<double>(look.taps.size() - 1) / 2;
  for (size_t i = 0; i < look.taps.size(); ++i) {
    const double place = look.tap_offsets.empty() ? static_cast<double>(i) - middle : look.tap_offsets[i];
    const double before = std::floor(place * look.tap_spacing);
    const double fraction = place * look.tap_spacing - before;
    const double weight = look.taps[i] * look.tap_scale;
    taps.push_back({static_cast<int>(before), weight * (1 - fraction)});
    if (fraction > 0) taps.push_back({static_cast<int>(before) + 1, weight * fraction});
  }
  return taps;
}

Step filter(Direction direction, Range range, const Look& look, double weight) {
  const std::vector<Tap> kernel = whole_taps(look);
  const auto source = [&](int output, std::vector<Tap>& taps) {
    for (const Tap& tap : kernel) {
      if (const auto input = stand_in(output + tap.input, range, look.edge))
        taps.push_back({*input, tap.weight * weight});
    }
  };
  return make_step(direction, Step::Kind::slide, range, source);
}

Box scaled(const Box& box, double share) {
  const auto side = [&](int pixels) {
    return Range{0, std::max(1, static_cast<int>(pixels * share + 1e-9))};
  };
  return {side(box.width()), side(box.height())};
}

Box working_box(const Resolution& resolution, const Box& frame) {
  const Box box = resolution.width > 0 ? Box{{0, resolution.width}, {0, resolution.height}}
                                       : scaled(frame, resolution.percent / 100);
  return box.same_size(frame) ? frame : box;
}

std::vector<Step> shrink(const Box& from, const Box& to) {
  return {average_areas(Direction::y, from.y, to.y), average_areas(Direction::x, from.x, to.x)};
}

}  // namespace

Spread spread_by_taps(const Look& look, const std::vector<double>& level_weights, const Box& frame) {
  Spread spread;
  Box box = working_box(look.resolution, frame);
  const auto label = [&](std::string_view what) {
    return fmt::format("{} {}x{}", what, box.width(), box.height());
  };
  if (box != frame) spread.descent = shrink(frame, box);
  size_t source = spread.add({label("source"), box});

  Stage glow{"glow", frame};
  for (size_t level = 0; level < level_weights.size(); ++level) {
    if (level > 0) {
      const Box finer = std::exchange(box, scaled(box, 0.5));
      source = spread.add({label("source"), box, {{source, shrink(finer, box)}}});
    }
    Path path{
        source,
        {filter(Direction::y, box.y, look, level_weights[level]), filter(Direction::x, box.x, look, 1)}};
    if (box != frame) {
      path = {spread.add({label("blurred"), box, {path}}),
              {stretch_bilinearly(Direction::x, box.x, frame.x),
               stretch_bilinearly(Direction::y, box.y, frame.y)}};
    }
    glow.paths.push_back(std::move(path));
  }
  spread.add(std::move(glow));
  return spread;
}

}  // namespace glow
