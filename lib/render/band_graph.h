#pragma once

#include "render/buffers.h"
#include "render/emit.h"

namespace glow {

/// Makes, over one band, the nodes of a Plan that are not buffers. It works a strip at a time, so that what
/// passes from node to node stays in cache.
class BandGraph {
 public:
  struct Parts {
    const Plan& plan;
    const InputList& inputs;
    const Buffers& buffers;
    const Device& device;
    DeviceTables& tables;
  };

  /// `band` holds `rows`, and may hold the plan's margin around them.
  BandGraph(const Parts& parts, Band& band, Range rows) : parts_(parts), band_(band), rows_(rows) {}

  /// Some of the band's rows of a source, Filter, Mix or Sum, in new memory. May be empty where that is
  /// black.
  Surface make(NodeId id, Range rows, Extent extent = Extent::whole);
  /// All the band's rows of such a node, or of a Composite over black, on the device.
  Surface whole(NodeId id);

  /// Runs a Composite on `base`, which is half or float, in the place of its own.
  Surface composite(NodeId id, const RgbPlanes& base);
  /// The same, from pixels where they lie to others of the same type, or to the same ones. On the CPU both
  /// must be planar, or both interleaved with as many channels. Only those get their alpha copied.
  void composite(NodeId id, const Pixels& base, const Pixels& result);

 private:
  /// Light that is still to be filtered down its columns.
  struct Unfiltered {
    Surface light;
    const FilterBank* bank;
  };

  template <class Operation>
  const Operation* operation_of(NodeId id) const {
    return std::get_if<Operation>(&parts_.plan.nodes[id].operation);
  }
  Box box_of(Range rows) const { return {parts_.plan.frame.x, rows}; }

  Surface make_or_black(NodeId id, Range rows);
  // The stages of a source, in band_sources.cpp. They may be asked for rows within the margin too.
  Surface make_source(NodeId id, Range rows, Extent extent);
  Surface make_clipping(const Clipping& clipping, Range rows);
  Surface make_exclude(const Exclude& exclude, Range rows);
  Surface make_light_depth(const LightDepth& depth, Range rows);
  Surface make_by_depth(const ByDepth& part, Range rows);
  /// As make(), for several nodes to read, and none to change. It is made once for a strip.
  Surface shared(NodeId id, Range rows);
  /// `rows` with so many more, within the frame.
  Range around(Range rows, int margin) const { return overlap(rows.grown(margin), parts_.plan.frame.y); }
  Band& band_with_margin();
  const AnyInput& input_of(NodeId id) const { return parts_.inputs[operation_of<Input>(id)->id]; }

  Surface make_mix(const Mix& mix, Range rows);
  Surface make_sum(const Sum& sum, Range rows);
  /// Finite floats, of any node.
  Channels weight(NodeId id, Range rows);
  /// The same of an input, over all of `band`.
  const RgbPlanes& weight_planes(NodeId id, Band& band);
  Unfiltered before_last_filter(NodeId id, Range rows);
  void composite_strip(const Composite& composite, const std::array<Pixels, 3>& base, const Pixels& result);

  Parts parts_;
  Band& band_;
  Range rows_;
  /// With the margin, where `band_` lacks it.
  std::optional<Band> wider_;
  // Inputs are read once for the band, not for each strip.
  std::map<NodeId, std::vector<Emitter>> emitters_;
  std::map<std::pair<NodeId, const Band*>, RgbPlanes> weights_;
  std::map<NodeId, std::pair<Range, Surface>> shared_;
};

}  // namespace glow
