#include "plan/recovery.h"

#include <algorithm>

namespace glow {
namespace {

// Sigmas, as shares of the height. The first spans a lamp and its rim, and the second tells night from day.
constexpr double nearby_sigma = 0.015;
constexpr double around_sigma = 0.15;
constexpr double recovery_cutoff = 4;

}  // namespace

PlannedHeadroom plan_headroom(const Recovery& recovery, const Geometry& geometry, Plan& plan,
                              SourceLevels& sources) {
  const Levels levels(geometry, recovery.edge);
  const auto sigma_of = [&](double share) {
    // On a small picture it must still span a rim, and it is then wide enough to be made at half size.
    const double pixels = std::max(share * geometry.height(), 3.5);
    return geometry.stored(pixels, pixels);
  };
  const auto blurred = [&](std::string name, double share) {
    const Level level = levels.level_for(sigma_of(share));
    const Path path{sources.at({recovery.bright}, level, recovery.edge),
                    levels.blur(level, sigma_of(share), recovery_cutoff, 1)};
    return std::pair(plan.add_buffer({std::move(name), levels.box(level), Filter{{path}}}), level);
  };
  const auto [nearby, level] = blurred("light nearby", nearby_sigma);
  const auto [coarse, coarse_level] = blurred("light around", around_sigma);
  const NodeId around = plan.add_buffer(
      {"light around", levels.box(level), Filter{{{coarse, levels.up(coarse_level, level)}}}});
  const NodeId headroom =
      plan.add_buffer({"headroom", levels.box(level),
                       Headroom{.nearby = nearby,
                                .around = around,
                                .gain = recovery.most - 1,
                                .offset = std::min(1 - recovery.threshold, 0.0),
                                .ceiling = std::max(recovery.clamp.value_or(recovery.most) - 1, 0.0)}});
  return {headroom, level};
}

NodeId plan_recovered(NodeId source, NodeId clipping, PlannedHeadroom headroom, const Geometry& geometry,
                      Plan& plan, SourceLevels& sources) {
  const Levels levels(geometry, Edge::black);
  // At full size, for whatever shows the source or takes it out of the beauty.
  const NodeId enlarged =
      plan.add({"headroom", plan.frame, Filter{{{headroom.node, levels.up(headroom.level, {})}}}});
  const NodeId recovered = plan.add({"recovered", plan.frame, Mix{.from = enlarged, .weight = clipping}});
  const NodeId light = plan.add({"recovered source", plan.frame, Sum{{source, recovered}}});

  sources.derive(light, headroom.level, [=, &sources](Level fine, Edge edge) {
    return Filter{{{sources.at({source}, fine, edge)},
                   {.from = headroom.node,
                    .steps = levels.up(headroom.level, fine),
                    .weight = sources.at({.source = clipping, .channels = one_channel}, fine, edge)}}};
  });
  return light;
}

}  // namespace glow
