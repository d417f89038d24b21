// The part of BandGraph that makes the stages of a source.

#include <cmath>

#include "kernels.h"
#include "render/band_graph.h"
#include "render/pixels/samples.h"
#include "render/pixels/survey.h"
#include "render/pixels/windows.h"

// NOLINTBEGIN(misc-no-recursion): a node makes those that it reads, and a plan has only a few in a row.
namespace glow {

Band& BandGraph::band_with_margin() {
  const Range needed = rows_.grown(parts_.plan.margin);
  if (band_.rows() != needed && !wider_) wider_ = band_.with_rows(needed);
  return wider_ ? *wider_ : band_;
}

Surface BandGraph::shared(NodeId id, Range rows) {
  if (!shared_.contains(id) || overlap(shared_[id].first, rows) != rows) shared_[id] = {rows, make(id, rows)};
  const Surface& made = shared_[id].second;
  return made.empty() ? made : made.rows(rows);
}

Surface BandGraph::make_source(NodeId id, Range rows, Extent extent) {
  const Emit& source = *operation_of<Emit>(id);
  if (!emitters_.contains(id))
    emitters_[id] = read_emitters(source, parts_.plan, parts_.inputs, band_with_margin(),
                                  around(rows_, parts_.plan.margin - source.margin()));
  return emit(source, emitters_[id], box_of(rows), parts_.device, extent);
}

Surface BandGraph::make_clipping(const Clipping& clipping, Range rows) {
  const RgbPlanes picture = to_float(read_planes(input_of(clipping.colour), band_with_margin()));
  const Channels colour = on_device(picture, box_of(rows), parts_.device);
  Surface clipped = Surface::blank(box_of(rows), 1, parts_.device);
  parts_.device.run(kernels::clipping, {.colour = {colour[0].bits(), colour[1].bits(), colour[2].bits()},
                                        .onset = clipping.onset,
                                        .output = clipped.floats()});
  return clipped;
}

Surface BandGraph::make_exclude(const Exclude& exclude, Range rows) {
  const Plane& matte = weight_planes(exclude.objects, band_with_margin())[0];
  if (is_black(matte.cropped(box_of(rows)))) return make(exclude.from, rows);
  const Range wider = around(rows, background_reach);
  const Surface light = make(exclude.from, wider);
  if (light.empty()) return {};
  // On the host, as other mattes are: the channels' views partly overlap, which crashes NVIDIA's OpenCL.
  const Surface rest = unmixed(light.on_host().planes(), framed(matte, box_of(wider)), rows, Keep::the_rest);
  const Emitter emitter{rest.planes()};
  const Surface on_device = parts_.device.is_cpu() ? rest : emit({&emitter, 1}, rest.box(), parts_.device);
  return on_device.slice({0, light.channels()});
}

Surface BandGraph::make_light_depth(const LightDepth& depth, Range rows) {
  const Surface light = shared(depth.light, around(rows, depth::reach));
  Surface found = (light.empty() ? Surface::zeros : Surface::blank)(box_of(rows), 1, parts_.device);
  if (light.empty()) return found;
  const Channels stored =
      on_device(weight_planes(depth.depth, band_with_margin()), light.box(), parts_.device);
  parts_.device.run(kernels::light_depth,
                    {.light = light.exact(), .distance = stored[0].floats(), .output = found.floats()});
  return found;
}

Surface BandGraph::make_by_depth(const ByDepth& part, Range rows) {
  // First, because it takes more rows of the light, which then need not be made again.
  const Surface distance = shared(part.depth, rows);
  const Surface light = shared(part.from, rows);
  if (light.empty()) return {};
  const auto [whole_at, gone_at] = part.range.value_or(Interval{});
  Surface weighed = Surface::blank(light.box(), light.channels(), parts_.device);
  parts_.device.run(kernels::by_depth, {.light = light.exact(),
                                        .distance = distance.floats(),
                                        .fades = part.range.has_value(),
                                        .gone_at = gone_at,
                                        .fade_length = gone_at - whole_at,
                                        .shares = part.shares,
                                        .log_of_unit = std::log(part.unit),
                                        .output = weighed.exact()});
  return weighed;
}

}  // namespace glow
// NOLINTEND(misc-no-recursion)
