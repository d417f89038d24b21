#pragma once

#include <string>
#include <variant>
#include <vector>

#include "plan/operations.h"

namespace glow {

/// An image, and how it is made of others.
struct Node {
  std::string name;
  Box box;
  std::variant<Input, Emit, Clipping, Exclude, LightDepth, ByDepth, Headroom, Filter, Convolve, Radiate,
               Annulus, Mix, Sum, Composite>
      operation;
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
  /// The rows above and below a band that its sources read. sort() sets it.
  int margin = 0;

  NodeId add(Node node);
  NodeId add_buffer(Node node);
  /// Puts the nodes in the order in which they are needed, and drops those that no output needs.
  void sort();

  /// For a buffer that is added up from strips of a source as the inputs are read, that source.
  std::optional<NodeId> gathered_from(NodeId id) const;
  size_t convolutions() const;
};

/// A line for each node.
std::string to_text(const Plan& plan);

}  // namespace glow
