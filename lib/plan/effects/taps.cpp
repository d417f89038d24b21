#include "image/part.h"
#include "plan/effect_planner.h"
#include "plan/resize.h"

namespace glow {
namespace {

/// The taps on whole pixels, relative to the output. One between two pixels is shared between them.
std::vector<Tap> whole_taps(const Taps& taps, double spacing) {
  std::vector<Tap> whole;
  const double middle = static_cast<double>(taps.weights.size() - 1) / 2;
  for (size_t i = 0; i < taps.weights.size(); ++i) {
    const double place = spacing * (taps.offsets.empty() ? static_cast<double>(i) - middle : taps.offsets[i]);
    const double before = std::floor(place);
    const double weight = taps.weights[i] * taps.scale;
    whole.push_back({static_cast<int>(before), weight * (1 - (place - before))});
    if (place > before) whole.push_back({static_cast<int>(before) + 1, weight * (place - before)});
  }
  return whole;
}

std::vector<Step> filter(Direction direction, Range range, const std::vector<Tap>& kernel, Edge edge,
                         double weight) {
  return make_steps(direction, Step::Kind::slide, range, range, edge,
                    [&](int output, std::vector<Tap>& taps) {
                      for (const Tap& tap : kernel) {
                        if (const auto input = pixel_for(output + tap.input, range, edge))
                          taps.push_back({*input, tap.weight * weight});
                      }
                    });
}

Box scaled(const Box& box, double share) {
  const auto side = [&](int pixels) {
    return Range{0, std::max(1, static_cast<int>(pixels * share + 1e-9))};
  };
  return {side(box.width()), side(box.height())};
}

Box working_box(Resolution resolution, const Geometry& geometry) {
  if (geometry.transposed) std::swap(resolution.width, resolution.height);
  // A resolution is that of the picture as it came, so padding adds to it.
  const auto padded = [&](int pixels, Range frame) {
    const double growth = 1.0 * frame.size() / frame.grown(-geometry.padding).size();
    return Range{0, static_cast<int>(std::min<double>(std::round(pixels * growth), limits::side))};
  };
  const Box& frame = geometry.frame;
  const Box box = resolution.width > 0
                      ? Box{padded(resolution.width, frame.x), padded(resolution.height, frame.y)}
                      : scaled(frame, resolution.percent / 100);
  return box.same_size(geometry.frame) ? geometry.frame : box;
}

std::vector<Step> shrink(const Box& from, const Box& to) {
  if (from == to) return {};
  return {average_areas(Direction::y, from.y, to.y), average_areas(Direction::x, from.x, to.x)};
}

std::vector<Step> stretch(const Box& from, const Box& to, Edge edge) {
  const std::vector<Step> across = stretch_bilinearly(Direction::x, from.x, to.x, edge);
  const std::vector<Step> down = stretch_bilinearly(Direction::y, from.y, to.y, edge);
  // Across first is the quicker. But wrapping down reads rows at both ends, so it must start from a buffer.
  return edge == Edge::wrap ? in_turn(down, across) : in_turn(across, down);
}

}  // namespace

void Taps::plan(EffectPlanner& planner) const {
  if (!is_on()) return;
  const Box& frame = planner.geometry.frame;
  const std::vector<double> strengths = planner.octave_strengths(level_weights);
  planner.for_each_scale([&](Range channels, double dispersion) {
    const std::vector<Tap> kernel = whole_taps(*this, spacing * dispersion);
    Box box = working_box(resolution, planner.geometry);
    const auto label = [&](std::string_view what) {
      return fmt::format("{} {}x{}", what, box.width(), box.height());
    };
    NodeId source = planner.source_over(box, shrink(frame, box), channels);
    for (size_t level = 0; level < strengths.size(); ++level) {
      if (level > 0) {
        const Box finer = std::exchange(box, scaled(box, 0.5));
        source = planner.add(label("source"), box, Path{source, shrink(finer, box)});
      }
      if (strengths[level] == 0) continue;
      const Edge edge = planner.edge;
      Path path{source, in_turn(filter(Direction::y, box.y, kernel, edge, strengths[level]),
                                filter(Direction::x, box.x, kernel, edge, 1))};
      if (box != frame) path = {planner.add(label("blurred"), box, path), stretch(box, frame, edge)};
      planner.add_light({}, std::move(path));
    }
  });
}

Reach Taps::reach(const EffectPlanner& planner) const {
  if (!is_on()) return {};
  Box coarsest = working_box(resolution, planner.geometry);
  for (size_t level = 1; level < level_weights.size(); ++level) coarsest = scaled(coarsest, 0.5);
  // Averaging, a tap between pixels and stretching back each add up to one of its pixels.
  const double pixels = furthest_tap() * planner.dispersion_scales()[0] + 3;
  const Box& frame = planner.geometry.frame;
  return {pixels * frame.width() / coarsest.width(), pixels * frame.height() / coarsest.height()};
}

}  // namespace glow
