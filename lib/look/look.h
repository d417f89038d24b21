#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "look/animated.h"

namespace glow {

using Tint = std::array<double, 3>;
constexpr Tint white{1, 1, 1};

/// A distance in pixels, or as a share of the display window's height.
struct Length {
  double value = 0;
  bool percent = false;

  double pixels(double height) const { return percent ? value / 100 * height : value; }
};

/// A size in pixels, or as a share of the frame's.
struct Resolution {
  int width = 0;
  int height = 0;
  /// Used where `width` is 0.
  double percent = 100;
};

struct Interval {
  double low = 0;
  double high = 1;
};

/// min(max(scale × value + offset, 0), ceiling), on each channel.
struct Grade {
  double scale = 1;
  double offset = 0;
  std::optional<double> ceiling;

  bool is_identity() const { return scale == 1 && offset == 0 && !ceiling; }
};

/// One thing that glows: a layer, some objects or some highlights.
struct Term {
  std::string name;
  Animated gain = 1.0;
  Tint tint = white;
  /// In place of the look's.
  std::optional<double> threshold;
};

enum class MaskAs { automatic, light, weight, coverage };
enum class MaskAlpha { automatic, straight, premultiplied };
enum class Space { linear, stored };
/// A Plan settles `automatic`: black for a cut-out, else mirror.
enum class Edge { automatic, mirror, clamp, black };
enum class Blend { add, screen, conserve, alpha_add };

/// What glows, how it spreads and how it is blended. fields.cpp documents each member.
struct Look {
  // What glows.
  MaskAs mask_as = MaskAs::automatic;
  std::string mask_channel;
  std::optional<Interval> mask_range;
  MaskAlpha mask_alpha = MaskAlpha::automatic;
  bool glow_in_alpha = false;
  bool full_frame = false;
  std::vector<Term> glow_layers;
  std::vector<Term> cryptos;
  std::vector<Term> ids;
  std::vector<Term> speculars;
  std::string id_layer;
  bool allow_unmatched = false;
  std::optional<double> threshold;
  double knee = 0.5;
  std::optional<double> clamp;
  Grade before_matte;
  Grade after_matte;

  // How it spreads: by explicit taps if there are any, else by Gaussians.
  Length size{12, true};
  int octaves = 6;
  double falloff = 1;
  std::vector<double> weights;
  double aspect = 1;
  std::vector<double> taps;
  double tap_scale = 1;
  double tap_spacing = 1;
  std::vector<double> tap_offsets;
  Resolution resolution;
  std::vector<double> level_weights{1};
  Edge edge = Edge::automatic;

  // What a lens adds.
  int streaks = 0;
  Length streak_length{25, true};
  Length streak_width{0.2, true};
  double streak_angle = 0;
  Animated streak_strength = 0.15;
  std::string kernel;
  /// A number of blades, or a file.
  std::string aperture;
  Length kernel_size{50, true};
  double kernel_mix = 1;
  double aperture_angle = 0;
  Length airy_radius{0.35, true};
  double dispersion = 0;
  std::string dirt;
  double dirt_strength = 4;

  // How it is blended.
  Animated strength = 0.5;
  Tint tint = white;
  double saturation = 1;
  Blend blend = Blend::add;
  Space space = Space::linear;
};

}  // namespace glow
