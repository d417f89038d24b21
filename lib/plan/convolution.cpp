#include "plan/convolution.h"
#include <bit>
#include <limits>

namespace glow {
namespace {

/// Undoes the blur of the way down to `level` and up again, for a picture with no fine detail.
Step sharpen(Direction direction, Range range, int level) {
  constexpr double any_sigma = 1000;
  const double variance =
      std::pow(std::ldexp(any_sigma, -level), 2) - std::pow(remaining_sigma(level, any_sigma), 2);
  return make_step(direction, Step::Kind::slide, range, [&](int output, std::vector<Tap>& taps) {
    taps.push_back({output, 1 + variance});
    for (const int side : {-1, 1})
      taps.push_back({*pixel_for(output + side, range, Edge::clamp), -variance / 2});
  });
}

}  // namespace

Range around_zero(double reach) {
  constexpr double furthest = 16'384;
  if (reach > furthest) fail("the glare would reach {:.0f} pixels, past the limit of {}", reach, furthest);
  return Range{0, 1}.grown(static_cast<int>(std::ceil(reach)));
}

int halvings_that_tile(const EffectScene& scene) {
  const Box& frame = scene.geometry.frame;
  return scene.edge == Edge::wrap ? std::countr_zero(static_cast<unsigned>(frame.width() | frame.height()))
                                  : std::numeric_limits<int>::max();
}

int halvings_for(double reach, double detail, const EffectScene& scene) {
  const Geometry& geometry = scene.geometry;
  constexpr double smooth = 8;
  constexpr double always_affordable = 512;
  const double affordable =
      std::max(always_affordable, std::min(geometry.frame.width(), geometry.frame.height()) / 2.0);
  // Repeats that are off the grid do a smooth kernel no harm, unless the tile is only a few pixels across.
  const auto suits_the_tile = [&](int halvings) {
    return halvings <= halvings_that_tile(scene) ||
           std::min(geometry.frame.width(), geometry.frame.height()) >> halvings >= 64;
  };
  int halvings = 0;
  while (std::ldexp(reach, -halvings) > affordable && std::ldexp(detail, -halvings - 1) >= smooth &&
         suits_the_tile(halvings + 1))
    ++halvings;
  return halvings;
}

void add_convolution(EffectPlanner& planner, std::string name, int halvings, PointSpread spread,
                     double gain) {
  const Level level{halvings, halvings};
  const Levels& levels = planner.levels;
  const Box box = levels.box(level);
  NodeId light = planner.source_at(level);
  // The frame's edge falls between the pixels of a coarse level, so the transform cannot repeat it.
  if (halvings > 0 && repeats_the_frame(planner.edge)) {
    const Box wider{box.x.grown(spread.box.x.end), box.y.grown(spread.box.y.end)};
    light = planner.add(
        "extended", wider,
        Path{light, in_turn(levels.y.extend(halvings, wider.y), levels.x.extend(halvings, wider.x))});
  }
  // A star is drawn thinner by the pyramid's blur, so it needs no sharpening.
  const bool is_blurred = halvings > 0 && !std::holds_alternative<PointSpread::Star>(spread.shape);
  light = planner.add(std::move(name), box, Convolve{light, std::move(spread), planner.edge, gain});
  if (is_blurred)
    light = planner.add(
        "sharpened", box,
        Path{light, {sharpen(Direction::y, box.y, halvings), sharpen(Direction::x, box.x, halvings)}});
  planner.add_light(level, {light});
}

}  // namespace glow
