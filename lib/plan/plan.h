#pragma once

#include <functional>

#include "look/look.h"
#include "plan/point_spread.h"
#include "plan/step.h"

namespace glow {

/// An index into Plan::nodes.
using NodeId = size_t;
/// An index into the list of inputs that the caller supplies.
using InputId = size_t;

constexpr Range all_channels{0, 3};

/// How far around a pixel an anti-aliased matte looks for the background behind its objects.
constexpr int background_reach = 8;

/// Colour in the working space, or a matte, from the caller.
struct Input {
  InputId id;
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
  };

  std::vector<Term> terms;
  /// For each term's colour.
  Grade before_matte;
  double knee = 0;
  /// For the sum of the terms, in this order.
  Grade after_matte;
  std::optional<double> clamp;

  bool operator==(const Emit&) const = default;
};

/// How surely each pixel of an input was clipped, from 0 to 1, as one channel.
struct Clipping {
  NodeId colour;
  /// The value below which nothing is.
  double onset;
};

/// The light that clipped pixels are given, from a narrow and a wide blur of the picture's bright parts.
struct Headroom {
  NodeId nearby;
  NodeId around;
  /// A lone, small lamp gets gain + offset, within 0 and the ceiling.
  double gain;
  double offset;
  double ceiling;
};

/// Steps that are run in turn on another node, and then a colour matrix or a weight.
struct Path {
  NodeId from;
  std::vector<Step> steps;
  Matrix colour = identity_matrix;
  /// A buffer of one channel, where the steps end.
  std::optional<NodeId> weight;
};

/// The sum of its paths, each of which adds to the channels that its node has. With no paths it is black.
struct Filter {
  std::vector<Path> paths;
};

struct Convolve {
  NodeId from;
  /// Normalised before use.
  PointSpread spread;
  Edge edge;
  double gain;
};

/// clamp(from × gain, 0, ceiling) × (weight_offset + weight_gain × weight), on each channel.
struct Mix {
  NodeId from;
  Rgb gain{1, 1, 1};
  std::optional<double> ceiling;
  std::optional<NodeId> weight;
  double weight_offset = 0;
  double weight_gain = 1;
};

struct Sum {
  std::vector<NodeId> terms;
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
};

/// An image, and how it is made of others.
struct Node {
  std::string name;
  Box box;
  std::variant<Input, Emit, Clipping, Headroom, Filter, Convolve, Mix, Sum, Composite> operation;
  /// Of red, green and blue.
  Range channels = all_channels;
  /// It is made whole, once. Any other node is made a strip at a time, whenever it is needed.
  bool is_buffer = false;

  /// The nodes that it reads.
  std::vector<NodeId> operands() const;
};

/// A Look in pixels: all the work of one frame as a graph, from its inputs to its outputs.
struct Plan {
  Box frame;
  /// Each reads only earlier ones, once sort() has run.
  std::vector<Node> nodes;

  // The outputs.
  NodeId result = 0;
  NodeId glow = 0;
  NodeId source = 0;
  /// For each glow of the look, a gathered node that is black only if its source is.
  std::vector<NodeId> sources;
  /// How far from a light the glow shows.
  Reach reach;

  NodeId add(Node node);
  NodeId add_buffer(Node node);
  /// Puts the nodes in the order in which they are needed, and drops those that no output needs.
  void sort();

  /// For a buffer that is added up from strips of a source as the inputs are read, that source.
  std::optional<NodeId> gathered_from(NodeId id) const;
  /// The rows above and below a band that its sources read.
  int margin() const;
  size_t convolutions() const;
};

/// A line for each node.
std::string to_text(const Plan& plan);

}  // namespace glow
