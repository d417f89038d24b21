#include "plan/make_plan.h"

#include <map>
#include <numeric>

#include "plan/effect_planner.h"
#include "plan/source_planner.h"

namespace glow {
namespace {

/// Saturation about the luminance, then the tint.
Matrix colour_of(const GlowSettings& glow, const Primaries& primaries) {
  const Rgb luminance = luminance_weights(primaries);
  Matrix matrix{};
  for (size_t out = 0; out < 3; ++out) {
    for (size_t in = 0; in < 3; ++in)
      matrix[out][in] = glow.tint[out] * std::lerp(luminance[in], identity_matrix[out][in], glow.saturation);
  }
  return matrix;
}

/// The glow's Gaussians or taps alone, scaled so that a flat 1 stays 1.
GlowSettings normalised_blur(const GlowSettings& glow) {
  GlowSettings blur{.edge = glow.edge, .aspect = glow.aspect, .strength = 1};
  get<Gaussians>(blur.effects) = get<Gaussians>(glow.effects);
  get<Gaussians>(blur.effects).perspective.reset();
  const Taps& taps = get<Taps>(blur.effects) = get<Taps>(glow.effects);
  if (taps.is_on()) {
    const double one_axis = std::reduce(taps.weights.begin(), taps.weights.end()) * taps.scale;
    blur.strength =
        1 / std::max(one_axis * one_axis * std::reduce(taps.level_weights.begin(), taps.level_weights.end()),
                     1e-12);
  }
  return blur;
}

class FramePlanner {
 public:
  FramePlanner(const Look& look, const Geometry& geometry, int frame_number, std::optional<int> only_octave)
      : look_(look),
        geometry_(geometry),
        frame_number_(frame_number),
        only_octave_(only_octave),
        plan_{.frame = geometry.frame},
        levels_(plan_, geometry),
        plain_glows_(plan_, geometry, all_channels) {}

  Plan make(const Wiring& wiring) {
    // First, so that an input's node has the input's own number.
    for (InputId id = 0; id < wiring.input_count; ++id) add(fmt::format("input {}", id), Input{id});
    for (size_t glow = 0; glow < look_.glows.size(); ++glow) add_glow(look_.glows[glow], wiring.glows[glow]);
    if (!plain_glows_.empty() || glows_.empty()) glows_.push_back(plain_glows_.finish());
    levels_.connect();

    std::vector<NodeId> sources;
    std::vector<NodeId> drains;
    for (const auto& [source, energy] : energies_) {
      sources.push_back(source);
      drains.push_back(add("drain", Mix{.from = source, .gain = energy}));
    }
    NodeId light = sum("glows", glows_);
    if (wiring.cover)
      light =
          add("behind", Mix{.from = light, .weight = wiring.cover, .weight_offset = 1, .weight_gain = -1});
    plan_.source = sum("sources", sources);
    plan_.glow = add("glow alone", Composite{.light = light, .holdout = wiring.holdout});
    plan_.result =
        add("result", Composite{.base = wiring.beauty,
                                .light = light,
                                .drain = look_.blend == Blend::conserve ? std::optional(sum("drains", drains))
                                                                        : std::nullopt,
                                .holdout = wiring.holdout,
                                .screen = look_.blend == Blend::screen});
    plan_.sort();
    return std::move(plan_);
  }

 private:
  NodeId add(std::string name, auto operation) {
    return plan_.add({std::move(name), plan_.frame, std::move(operation)});
  }

  NodeId sum(std::string name, const std::vector<NodeId>& terms) {
    return terms.size() == 1 ? terms[0] : add(std::move(name), Sum{terms});
  }

  /// Adds the glow's effects on `source` to `sum`. Gives their energy, as a share of the source's.
  double spread(const GlowSettings& glow, const Wiring::ForGlow& wiring, NodeId source, LevelSum& sum) {
    double energy = glow.strength.at(frame_number_);
    for_each_effect(glow.effects, [&](const auto& effect) {
      const Edge usual_edge = effect.traits().is_of_the_lens ? Edge::black : wiring.usual_edge();
      EffectPlanner planner(
          {.glow = glow,
           .geometry = geometry_,
           .images = wiring.images,
           .edge = glow.edge == Edge::automatic ? usual_edge : glow.edge,
           .frame_number = frame_number_,
           .only_octave = sum.channels() == all_channels ? only_octave_ : std::nullopt,
           .part_of_source =
               [&](const ByDepth::Shares& shares) { return sources_.of(glow, wiring, shares).light; }},
          {.source = source, .colour = colour_of(glow, geometry_.primaries)}, plan_, levels_, sum);
      effect.plan(planner);
      energy += planner.own_energy;
      const Reach reach = effect.reach(planner);
      plan_.reach = {std::max(plan_.reach.x, reach.x), std::max(plan_.reach.y, reach.y)};
    });
    return energy;
  }

  /// What is done to a glow at full size, once it has been spread.
  std::vector<std::pair<std::string, Mix>> mixes_for(const GlowSettings& glow,
                                                     const Wiring::ForGlow& wiring) {
    std::vector<std::pair<std::string, Mix>> mixes;
    if (look_.blend == Blend::alpha_add && wiring.alpha) {
      LevelSum blurred(plan_, geometry_, one_channel);
      spread(normalised_blur(glow), wiring, sources_.plain("alpha", *wiring.alpha), blurred);
      mixes.emplace_back("through alpha", Mix{.weight = blurred.finish()});
    }
    if (wiring.dirt)
      mixes.emplace_back("dirt",
                         Mix{.weight = wiring.dirt, .weight_offset = 1, .weight_gain = glow.dirt_strength});
    // A saturation above 1 can make a channel negative. A Mix stops that from taking light out of another
    // glow.
    if (mixes.empty() && (glow.ceiling || (glow.saturation > 1 && look_.glows.size() > 1)))
      mixes.emplace_back("clamped", Mix{});
    if (glow.ceiling) mixes[0].second.ceiling = glow.ceiling;
    return mixes;
  }

  void add_glow(const GlowSettings& glow, const Wiring::ForGlow& wiring) {
    const auto [source, witness] = sources_.of(glow, wiring);
    plan_.sources.push_back(witness);
    const auto mixes = mixes_for(glow, wiring);
    LevelSum own(plan_, geometry_, all_channels);
    const double energy = spread(glow, wiring, source, mixes.empty() ? plain_glows_ : own);
    for (size_t c = 0; c < 3; ++c) energies_[source][c] += energy * glow.tint[c];
    if (own.empty()) return;

    NodeId& light = glows_.emplace_back(own.finish());
    for (auto [name, mix] : mixes) {
      mix.from = light;
      light = add(name, mix);
    }
  }

  const Look& look_;
  const Geometry& geometry_;
  int frame_number_;
  std::optional<int> only_octave_;
  Plan plan_;
  SourceLevels levels_;
  SourcePlanner sources_{plan_, geometry_, levels_};
  /// Glows with nothing to be done at full size are added up on the levels, and so are enlarged together.
  LevelSum plain_glows_;
  std::vector<NodeId> glows_;
  /// For each source, the share of it that its glows spread. `conserve` takes that out of the beauty.
  std::map<NodeId, Rgb> energies_;
};

}  // namespace

Plan make_plan(const Look& look, const Geometry& geometry, const Wiring& wiring, int frame_number,
               std::optional<int> only_octave) {
  return FramePlanner(look, geometry, frame_number, only_octave).make(wiring);
}

}  // namespace glow
