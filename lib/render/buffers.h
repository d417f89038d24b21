#pragma once

#include "render/context.h"
#include "render/device_tables.h"

namespace glow {

/// The nodes of a Plan that are made whole, for one frame. First the sources are added to them strip by
/// strip, and then build() makes the rest. The const functions may be called from many threads.
class Buffers {
 public:
  /// What some strips add to the buffers that are gathered from them.
  using Shares = std::vector<std::pair<NodeId, Surface>>;

  Buffers(const Plan& plan, const Device& device, DeviceTables& tables);

  static uint64_t memory_needed(const Plan& plan, int cells);

  /// Those that any buffer is gathered from.
  std::vector<NodeId> sources() const;
  /// Filters a strip of `source` down to each of its buffers, and appends the results to `shares`.
  void reduce(NodeId source, const Surface& strip, Shares& shares) const;
  /// Call from the top of the frame down, so that sums never vary in their order.
  void add(const Shares& shares);
  /// Whether `source` has been gathered and was black everywhere. Before build().
  bool is_black(NodeId source) const;

  /// Buffers that nothing will read again are dropped, unless `keep_all`.
  void build(RenderContext& context, bool keep_all);

  const Surface& operator[](NodeId id) const { return surfaces_[id]; }
  /// Writes the rows that `output` covers of a Filter node.
  void filter(const Node& node, const Surface& output) const;

 private:
  void clear_down_to(NodeId id, int row);
  /// Runs a path that has no colour or weight from some channels of its buffer.
  void run_path(const Path& path, const Surface& input, const Surface& output, bool accumulate) const;
  void make(NodeId id, const std::function<bool(NodeId)>& is_spare, RenderContext& context);

  const Plan& plan_;
  const Device& device_;
  DeviceTables& tables_;
  /// By NodeId.
  std::vector<Surface> surfaces_;
  /// The buffers that are gathered, by their source.
  std::map<NodeId, std::vector<NodeId>> gathered_;
  /// For each of them, the first row that nothing has been written to.
  std::map<NodeId, int> cleared_to_;
  /// And for each of its rows, the columns outside which it is black.
  std::map<NodeId, std::vector<Range>> lit_;
};

}  // namespace glow
