#include "render/band_graph.h"

#include "image/padding.h"
#include "kernels.h"
#include "render/mix.h"
#include "render/pixels/samples.h"
#include "render/steps.h"

// NOLINTBEGIN(misc-no-recursion): a node makes those that it reads, and a plan has only a few in a row.
namespace glow {
namespace {

const auto& composite_kernel(const Pixels& result) {
  constexpr std::array for_half{kernels::composite_half, kernels::composite_half_3,
                                kernels::composite_half_4};
  constexpr std::array for_float{kernels::composite_float, kernels::composite_float_3,
                                 kernels::composite_float_4};
  static constexpr std::array by_type{for_float, for_half};
  const bool is_interleaved = !result.first.gpu && result.pixel_stride != size_of(result.type);
  return by_type.at(result.type == SampleType::half).at(is_interleaved ? result.channels - 2 : 0);
}

}  // namespace

Surface BandGraph::make(NodeId id, Range rows, Extent extent) {
  if (const auto* mix = operation_of<Mix>(id)) return make_mix(*mix, rows);
  if (const auto* sum = operation_of<Sum>(id)) return make_sum(*sum, rows);
  if (operation_of<Emit>(id)) return make_source(id, rows, extent);
  if (const auto* clipping = operation_of<Clipping>(id)) return make_clipping(*clipping, rows);
  if (const auto* exclude = operation_of<Exclude>(id)) return make_exclude(*exclude, rows);
  if (const auto* depth = operation_of<LightDepth>(id)) return make_light_depth(*depth, rows);
  if (const auto* part = operation_of<ByDepth>(id)) return make_by_depth(*part, rows);
  const Node& node = parts_.plan.nodes[id];
  Surface light(box_of(rows), node.channels.size(), parts_.device);
  parts_.buffers.filter(node, light);
  return light;
}

Surface BandGraph::make_or_black(NodeId id, Range rows) {
  const Surface light = make(id, rows);
  return light.empty() ? Surface::zeros(box_of(rows), 3, parts_.device) : light;
}

Surface BandGraph::make_mix(const Mix& mix, Range rows) {
  Surface light = make(mix.from, rows);
  if (light.empty()) return light;
  apply_mix(mix, light, mix.weight ? weight(*mix.weight, rows) : Channels{light, light, light});
  return light;
}

Surface BandGraph::make_sum(const Sum& sum, Range rows) {
  Surface total;
  for (const NodeId term : sum.terms) {
    const Surface light = make(term, rows);
    if (total.empty()) {
      total = light;
    } else if (!light.empty()) {
      run_steps({}, light, total, true, parts_.tables);
    }
  }
  return total;
}

const RgbPlanes& BandGraph::weight_planes(NodeId id, Band& band) {
  const auto [entry, is_new] = weights_.try_emplace({id, &band});
  if (!is_new) return entry->second;
  const RgbPlanes planes = read_planes(input_of(id), band);
  const bool is_colour = std::holds_alternative<ColourInput>(input_of(id));
  return entry->second =
             is_colour ? each_plane(planes, [](const Plane& plane) { return to_weight(plane); }) : planes;
}

Channels BandGraph::weight(NodeId id, Range rows) {
  if (operation_of<Input>(id)) return on_device(weight_planes(id, band_), box_of(rows), parts_.device);
  const Surface made = make_or_black(id, rows);
  return {made, made, made};
}

// Where a glow ends in one short filter down the columns, as the default does, the compositor runs that
// itself. The glow is then never written at full height.
BandGraph::Unfiltered BandGraph::before_last_filter(NodeId id, Range rows) {
  const auto* filter = operation_of<Filter>(id);
  const bool has_one_path = filter && filter->paths.size() == 1 && !filter->paths[0].steps.empty();
  const Step* last = has_one_path ? &filter->paths[0].steps.back() : nullptr;
  if (!last || last->kind != Step::Kind::vertical || last->bank.taps > tap_padding)
    return {make_or_black(id, rows), &parts_.tables.identity(parts_.plan.frame.y)};

  const Path& path = filter->paths[0];
  const auto earlier = std::span(path.steps).first(path.steps.size() - 1);
  const Surface& input = parts_.buffers[path.from];
  const Surface light(box_of(overlap(rows_needed({last, 1}, rows), box_after(earlier, input.box()).y)), 3,
                      parts_.device);
  run_steps(earlier, input, light, false, parts_.tables);
  return {light, &last->bank};
}

void BandGraph::composite_strip(const Composite& composite, const std::array<Pixels, 3>& base,
                                const Pixels& result) {
  const Range rows = result.stacked_box().y;
  // The compositor also does the light's last Mix, which saves a pass over the strip.
  const Mix* last_mix = operation_of<Mix>(composite.light);
  const Mix mix = last_mix && last_mix->gain == Mix{}.gain ? *last_mix : Mix{.from = composite.light};
  const auto [light, bank] = before_last_filter(mix.from, rows);
  const auto [first, taps] = parts_.tables.bank(*bank, true, parts_.device);

  const Surface unread = light.repeated(rows);
  const Surface drain = composite.drain ? make(*composite.drain, rows) : Surface();
  const auto is_aligned = [](const Pixels& pixels) { return pixels.address() % 16 == 0; };
  parts_.device.run(
      composite_kernel(result),
      {.ceiling = ceiling_of(mix),
       .weighted = mix.weight.has_value(),
       .weight = views_of(mix.weight ? weight(*mix.weight, rows) : Channels{unread, unread, unread}),
       .weight_offset = mix.weight_offset,
       .weight_gain = mix.weight_gain,
       .beauty = {bits(base[0]), bits(base[1]), bits(base[2])},
       .light = light.exact(),
       .first = first,
       .taps = taps,
       .screen = composite.screen,
       .drained = !drain.empty(),
       .held_out = composite.holdout.has_value(),
       .drain = (drain.empty() ? unread : drain).exact(),
       .holdout = (composite.holdout ? weight(*composite.holdout, rows)[0] : unread).floats(),
       .is_aligned = is_aligned(result) && std::ranges::all_of(base, is_aligned),
       .result = bits(result)});
}

Surface BandGraph::composite(NodeId id, const RgbPlanes& base) {
  Surface result = Surface::dense(base[0].type(), box_of(rows_), 3, parts_.device);
  for (const Range rows : strips_of(rows_, parts_.device)) {
    const Channels own = on_device(base, box_of(rows), parts_.device);
    composite_strip(*operation_of<Composite>(id), {own[0].pixels(), own[1].pixels(), own[2].pixels()},
                    result.rows(rows).pixels());
  }
  return result;
}

void BandGraph::composite(NodeId id, const Pixels& base, const Pixels& result) {
  const Range channels =
      !result.first.gpu && result.is_interleaved() ? Range{0, result.channels} : all_channels;
  for (const Range rows : strips_of(rows_, parts_.device)) {
    const Pixels own = base.rows(rows).slice(channels);
    composite_strip(*operation_of<Composite>(id), {own, own, own}, result.rows(rows).slice(channels));
  }
}

Surface BandGraph::whole(NodeId id) {
  if (!operation_of<Composite>(id)) return make_or_black(id, rows_);
  return composite(id, grey(Plane::black(SampleType::float32, box_of(rows_))));
}

}  // namespace glow
// NOLINTEND(misc-no-recursion)
