#pragma once

#include <algorithm>
#include <functional>
#include <string_view>
#include <tuple>

#include "image/depth.h"
#include "look/look.h"
#include "plan/point_spread.h"
#include "plan/step.h"

// What the nodes of a Plan do. Each kind has a name for to_text(), and ties together the members that name
// other nodes.
namespace glow {

/// An index into Plan::nodes.
using NodeId = size_t;
/// An index into the list of inputs that the caller supplies.
using InputId = size_t;

constexpr Range all_channels{0, 3};
constexpr Range one_channel{0, 1};

/// How far around a pixel an anti-aliased matte looks for the background behind its objects.
constexpr int background_reach = 8;

/// Colour in the working space, or a matte, from the caller.
struct Input {
  InputId id;

  static constexpr std::string_view kind = "input";
  static auto operands() { return std::tie(); }
};

/// A source: the light that is chosen to glow.
struct Emit {
  struct Term {
    NodeId colour;
    std::optional<NodeId> matte;
    /// The colour already holds the matte's anti-aliasing, so the background is taken out of it instead.
    bool is_coverage = false;
    Rgb gain{1, 1, 1};
    double threshold = 0;

    bool operator==(const Term&) const = default;

    auto operands() { return std::tie(colour, matte); }
  };

  std::vector<Term> terms;
  /// For each term's colour.
  Grade before_matte;
  double knee = 0;
  /// For the sum of the terms, in this order.
  Grade after_matte;
  std::optional<double> clamp;

  /// The rows above and below its own that it reads.
  int margin() const { return std::ranges::any_of(terms, &Term::is_coverage) ? background_reach : 0; }
  bool operator==(const Emit&) const = default;

  static constexpr std::string_view kind = "emit";
  auto operands() { return std::tie(terms); }
};

/// How surely each pixel of an input was clipped, from 0 to 1, as one channel.
struct Clipping {
  NodeId colour;
  /// The value below which nothing is.
  double onset;

  static constexpr std::string_view kind = "clipping";
  auto operands() { return std::tie(colour); }
  bool operator==(const Clipping&) const = default;
};

/// A source without the light of some objects, even where anti-aliasing has mixed that into their edges.
struct Exclude {
  NodeId from;
  /// An input of objects.
  NodeId objects;

  static constexpr std::string_view kind = "exclude";
  auto operands() { return std::tie(from, objects); }
  bool operator==(const Exclude&) const = default;
};

/// The distance of each pixel's light, as one channel.
struct LightDepth {
  NodeId light;
  /// An input.
  NodeId depth;

  static constexpr std::string_view kind = "depth";
  auto operands() { return std::tie(light, depth); }
  bool operator==(const LightDepth&) const = default;
};

/// A part of a source, by the depth of its light.
struct ByDepth {
  /// For each doubling of the distance `unit`, from depth::nearest_step.
  using Shares = std::array<double, glow::depth::steps>;

  NodeId from;
  NodeId depth;
  /// Over which the light fades to nothing.
  std::optional<Interval> range;
  double unit = 1;
  Shares shares{};

  static constexpr std::string_view kind = "by depth";
  auto operands() { return std::tie(from, depth); }
  bool operator==(const ByDepth&) const = default;
};

/// The light that clipped pixels are given, from a narrow and a wide blur of the picture's bright parts.
struct Headroom {
  NodeId nearby;
  NodeId around;
  /// A lone, small lamp gets gain + offset, within 0 and the ceiling.
  double gain;
  double offset;
  double ceiling;

  static constexpr std::string_view kind = "headroom";
  auto operands() { return std::tie(nearby, around); }
};

/// Steps that are run in turn on another node, and then a colour matrix or a weight.
struct Path {
  NodeId from;
  std::vector<Step> steps;
  Matrix colour = identity_matrix;
  /// A buffer of one channel, where the steps end.
  std::optional<NodeId> weight;

  auto operands() { return std::tie(from, weight); }
};

/// The sum of its paths, each of which adds to the channels that its node has. With no paths it is black.
struct Filter {
  std::vector<Path> paths;

  static constexpr std::string_view kind = "filter";
  auto operands() { return std::tie(paths); }
};

struct Convolve {
  NodeId from;
  /// Normalised before use.
  PointSpread spread;
  Edge edge;
  double gain;

  static constexpr std::string_view kind = "convolve";
  auto operands() { return std::tie(from); }
};

/// Where a level's pixels lie on the screen, in units of the height of one of the frame's.
struct LevelGrid {
  /// The centre of its pixel 0, 0, and the size of a pixel.
  std::array<double, 2> origin;
  std::array<double, 2> pixel;

  std::array<double, 2> place_of(std::array<double, 2> index) const {
    return {origin[0] + index[0] * pixel[0], origin[1] + index[1] * pixel[1]};
  }
  std::array<double, 2> index_of(std::array<double, 2> place) const {
    return {(place[0] - origin[0]) / pixel[0], (place[1] - origin[1]) / pixel[1]};
  }
};

/// Smears light away from a centre, by the formula for rays in docs/lens.md. Lengths are those of `grid`.
struct Radiate {
  NodeId from;
  LevelGrid grid;
  std::array<double, 2> centre;
  /// If there is one, the centre is that of its brightest light.
  std::optional<NodeId> guide;
  LevelGrid guide_grid;
  /// The sigma of the finest detail in `from`.
  double detail;
  Rgb lengths;
  std::optional<double> radius;
  double variation;
  /// Within this of the centre the variation fades out, because it would be finer than the pixels.
  double variation_radius;
  double gain;

  static constexpr std::string_view kind = "radiate";
  auto operands() { return std::tie(from, guide); }
};

/// Multiplies each channel by a ring of Gaussian section. Lengths are those of `grid`.
struct Annulus {
  NodeId from;
  LevelGrid grid;
  std::array<double, 2> centre;
  Rgb radii;
  double sigma;
  Rgb gains;

  static constexpr std::string_view kind = "annulus";
  auto operands() { return std::tie(from); }
};

/// clamp(from × gain, 0, ceiling) × (weight_offset + weight_gain × weight), on each channel.
struct Mix {
  NodeId from;
  Rgb gain{1, 1, 1};
  std::optional<double> ceiling;
  std::optional<NodeId> weight;
  double weight_offset = 0;
  double weight_gain = 1;

  static constexpr std::string_view kind = "mix";
  auto operands() { return std::tie(from, weight); }
};

struct Sum {
  std::vector<NodeId> terms;

  static constexpr std::string_view kind = "sum";
  auto operands() { return std::tie(terms); }
};

/// base + (light − min(base, drain)) × (1 − holdout). With `screen` the light is first multiplied by 1 −
/// base.
struct Composite {
  /// Absent for black.
  std::optional<NodeId> base;
  NodeId light;
  std::optional<NodeId> drain;
  std::optional<NodeId> holdout;
  bool screen = false;

  static constexpr std::string_view kind = "composite";
  auto operands() { return std::tie(base, light, drain, holdout); }
};

}  // namespace glow
