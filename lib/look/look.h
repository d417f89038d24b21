#pragma once

#include <tuple>

#include "look/effects/aperture.h"
#include "look/effects/gaussians.h"
#include "look/effects/ghosts.h"
#include "look/effects/kernel.h"
#include "look/effects/rays.h"
#include "look/effects/ring.h"
#include "look/effects/streaks.h"
#include "look/effects/taps.h"

// A Look is plain data. fields.cpp, and each effect's describe(), say what the members mean.
namespace glow {

/// Every effect, in the order of --help. A glow has one of each, and those that are off do nothing.
using Effects = std::tuple<Gaussians, Streaks, Kernel, Aperture, Rays, Ghosts, Ring, Taps>;

enum class MaskAs { automatic, light, weight, coverage };
enum class MaskAlpha { automatic, straight, premultiplied };
enum class Space { linear, stored };
/// `automatic` is black for a cut-out, with padding or for the lens's effects, and else mirror.
enum class Edge { automatic, mirror, clamp, black, wrap };
enum class Blend { add, screen, conserve, alpha_add, behind };

/// What glows.
struct SourceSettings {
  MaskAs mask_as = MaskAs::automatic;
  std::string mask_channel;
  std::optional<Interval> mask_range;
  MaskAlpha mask_alpha = MaskAlpha::automatic;
  bool glow_in_alpha = false;
  bool full_frame = false;
  bool silhouette = false;
  std::vector<Term> glow_layers;
  std::vector<Term> cryptos;
  std::vector<Term> ids;
  std::vector<Term> speculars;
  std::vector<Term> excluded;
  std::string id_layer;
  /// A layer or a file. Empty for the usual layer.
  std::string depth;
  std::optional<Interval> depth_range;
  bool allow_unmatched = false;
  std::optional<double> threshold;
  double knee = 0.5;
  /// Absent for the usual amount.
  std::optional<double> recover;
  /// It is an option, and so deserves a warning where it has no effect. In a look file it waits for a picture
  /// that it suits.
  bool insists_on_recovery = false;
  std::optional<double> clamp;
  Grade before_matte;
  Grade after_matte;

  bool ignores_masks() const { return full_frame || silhouette; }
  bool picks_objects() const { return !cryptos.empty() || !ids.empty(); }
};

/// One glow: a source, the effects that spread it, and a colour.
struct GlowSettings {
  SourceSettings source;

  Effects effects;
  Edge edge = Edge::automatic;
  double aspect = 1;
  double dispersion = 0;

  Animated strength = 0.5;
  Tint tint = white;
  double saturation = 1;
  std::optional<double> ceiling;
  std::string dirt;
  double dirt_strength = 4;

  /// Which --look it came from, counted from 0. The options after that one apply to it.
  size_t group = 0;

  /// Of all its effects, its colour and its dirt together.
  EffectTraits traits() const;
  bool needs_depth() const;
  /// How many Gaussians, or levels of taps, it has.
  int octave_count() const;
};

/// Glows that each take their light from the inputs, and add up before one blend.
struct Look {
  std::vector<GlowSettings> glows = std::vector<GlowSettings>(1);
  Blend blend = Blend::add;
  Space space = Space::linear;
  Padding pad;
  Cells cells;

  EffectTraits traits() const;
  int octave_count() const;
  /// Whether it takes the beauty's alpha for its shape.
  bool needs_shape() const;
};

constexpr size_t most_glows = 32;

template <class Function>
void for_each_effect(const Effects& effects, const Function& function) {
  std::apply([&](const auto&... effect) { (function(effect), ...); }, effects);
}

}  // namespace glow
