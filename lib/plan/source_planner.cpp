#include "plan/source_planner.h"

#include <algorithm>

namespace glow {

NodeId SourcePlanner::without(NodeId light, const std::vector<InputId>& excluded) {
  for (const InputId objects : excluded)
    light = add("less objects", Exclude{light, objects}, plan_.nodes[light].channels);
  return light;
}

PlannedHeadroom SourcePlanner::headroom_for(const GlowSettings& glow, const Wiring::ForGlow& wiring) {
  const Emit::Term& picture = wiring.terms[0];
  const Recovery recovery{
      .bright = add("bright", Emit{.terms = {{.colour = picture.colour, .threshold = 0.5}}, .knee = 0.5}),
      .most = wiring.recover,
      .threshold = picture.threshold,
      .clamp = glow.source.clamp,
      .edge = glow.edge == Edge::wrap ? Edge::wrap : wiring.usual_edge()};
  if (!headrooms_.contains(recovery))
    headrooms_[recovery] = plan_headroom(recovery, geometry_, plan_, levels_);
  return headrooms_[recovery];
}

SourcePlanner::Source SourcePlanner::of(const GlowSettings& glow, const Wiring::ForGlow& wiring,
                                        const std::optional<ByDepth::Shares>& shares) {
  const SourceSettings& settings = glow.source;
  const NodeId chosen = without(add("source", Emit{wiring.terms, settings.before_matte, settings.knee,
                                                   settings.after_matte, settings.clamp}),
                                wiring.excluded);
  const auto by_depth = [&](NodeId light) {
    if (!shares && !settings.depth_range) return light;
    ByDepth part{light, add("depth", LightDepth{chosen, *wiring.depth}, one_channel), settings.depth_range};
    part.shares.fill(1);
    if (shares) {
      part.unit = *get<Gaussians>(glow.effects).perspective;
      part.shares = *shares;
    }
    return add("by depth", part, plan_.nodes[light].channels);
  };
  const NodeId source = by_depth(chosen);
  if (wiring.recover <= 1) return {source, source};

  const Emit::Term& picture = wiring.terms[0];
  const NodeId clipping = by_depth(
      without(add("clipping", Clipping{picture.colour, std::clamp(picture.threshold, 0.5, 0.9)}, one_channel),
              wiring.excluded));
  const PlannedHeadroom headroom = headroom_for(glow, wiring);
  const std::array key{source, clipping, headroom.node};
  if (!recovered_.contains(key))
    recovered_[key] = plan_recovered(source, clipping, headroom, geometry_, plan_, levels_);
  return {recovered_[key], picture.threshold < 1 ? source : clipping};
}

}  // namespace glow
