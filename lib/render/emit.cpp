#include "render/emit.h"

#include "kernels.h"
#include "render/pixels/samples.h"
#include "render/pixels/survey.h"
#include "render/pixels/windows.h"
#include "render/steps.h"

namespace glow {
namespace {

constexpr double no_ceiling = 1e30;

void add_emitter(const Emitter& emitter, const Surface& target, bool accumulate) {
  const auto& pixels = emitter.interleaved;
  const Channels colour = pixels ? Channels{} : on_device(emitter.colour, target.box(), target.device());
  const auto colour_bits = [&](size_t c) { return pixels ? bits(*pixels) : colour[c].bits(); };
  constexpr std::array for_half{kernels::emit_half, kernels::emit_half_3, kernels::emit_half_4};
  constexpr std::array for_float{kernels::emit_float, kernels::emit_float_3, kernels::emit_float_4};
  // A GPU's kernel for three channels takes any layout.
  const int channels = pixels && !pixels->first.gpu ? pixels->channels : 3;
  const size_t layout = pixels ? channels - 2 : 0;
  const bool weighted = !emitter.weight[0].empty();
  // The kernel wants weights of the right size even where it reads none.
  const auto weight = weighted ? on_device(emitter.weight, target.box(), target.device())
                               : std::array{target, target, target};
  const Grade& grade = emitter.grade;
  target.device().run((emitter.colour[0].type() == SampleType::half ? for_half : for_float).at(layout),
                      {.colour = {colour_bits(0), colour_bits(1), colour_bits(2)},
                       .weight = {weight[0].floats(), weight[1].floats(), weight[2].floats()},
                       .gain = emitter.gain,
                       .weighted = weighted,
                       .shaped = emitter.threshold > 0 || !grade.is_identity(),
                       .accumulate = accumulate,
                       .scale = grade.scale,
                       .offset = grade.offset,
                       .ceiling = grade.ceiling.value_or(no_ceiling),
                       .threshold = emitter.threshold,
                       .knee = emitter.knee * emitter.threshold,
                       .before = target.exact(),
                       .source = target.exact()});
}

/// The part of `strip` outside which `emitter` gives no light.
Box lit_window(const Emitter& emitter, const Box& strip, const Device& device) {
  Box window = overlap(strip, emitter.colour[0].box());
  if (!emitter.weight[0].empty()) window = overlap(window, emitter.weight[0].box());
  // Most of an emission pass is black, and on the CPU finding that out is far quicker than filtering it.
  const bool is_on_host = device.is_cpu() && !emitter.colour[0].memory().gpu;
  if (window.empty() || !is_on_host || emitter.interleaved || emitter.grade.offset > 0) return window;
  const auto lit_in = [&](Range rows) {
    return lit_columns(
        each_plane(emitter.colour, [&](const Plane& plane) { return plane.cropped({window.x, rows}); }));
  };
  // Light all along the first row, as a beauty nearly always has, saves the scan of the rest.
  if (lit_in({window.y.begin, window.y.begin + 1}) != window.x) window.x = lit_in(window.y);
  return window;
}

/// The same as emit(), on the device that the emitters are on.
RgbPlanes planes_of(std::span<const Emitter> emitters, const Box& window) {
  const Emitter& last = emitters.back();
  const Surface light =
      emit(emitters, window, device_of(last.interleaved ? last.interleaved->first : last.colour[0].memory()));
  return light.empty() ? RgbPlanes{} : light.planes();
}

Selection read_matte(const AnyInput& input, Band& band) {
  if (const auto* objects = std::get_if<ObjectsInput>(&input)) return objects->read(band);
  const RgbPlanes weight = read_planes(input, band);
  return {weight[1], weight};
}

std::optional<Emitter> read_term(const Emit::Term& term, const Emit& source, const AnyInput& colour,
                                 const AnyInput* matte, Band& band, Range rows) {
  Selection selection;
  if (matte) {
    selection = read_matte(*matte, band);
    const auto in_rows = [&](const Plane& plane) { return plane.cropped({plane.box().x, rows}); };
    // The colour need not even be decoded. Asking a GPU would take longer than the work.
    if (!selection.matte.memory().gpu && is_black(each_plane(selection.gains, in_rows))) return std::nullopt;
  }
  Emitter emitter{
      .gain = term.gain, .grade = source.before_matte, .threshold = term.threshold, .knee = source.knee};
  const auto* input = std::get_if<ColourInput>(&colour);
  const bool keeps_black = emitter.grade.offset <= 0;
  if (input && !input->alpha && input->decode->is_identity() && !term.is_coverage)
    emitter.interleaved = band.interleaved(input->channels);
  if (const auto& pixels = emitter.interleaved) {
    Box window = pixels->stacked_box();
    const Range first_row{window.y.begin, window.y.begin + 1};
    if (!pixels->first.gpu && keeps_black && content_of(pixels->rows(first_row)).lit != window.x)
      window.x = band.content_of(*input->channels[0].stream).value_or(Content{window.x}).lit;
    if (window.empty()) return std::nullopt;
    emitter.colour = grey(Plane::black(pixels->type, window));
  } else {
    emitter.colour = of_one_type(input && keeps_black && !term.is_coverage ? input->read_lit(band)
                                                                           : read_planes(colour, band));
  }
  if (!term.is_coverage) {
    emitter.weight = selection.gains;
    return emitter;
  }

  // The background is sought wherever there is colour, which may be beyond a cropped matte.
  const Box around = emitter.colour[0].box();
  if (overlap(around.y, rows).empty()) return std::nullopt;
  Emitter objects{.gain = std::exchange(emitter.gain, {1, 1, 1})};
  const bool is_shaped = term.threshold > 0 || !source.before_matte.is_identity();
  objects.colour = unmixed(is_shaped ? planes_of({&emitter, 1}, around) : emitter.colour,
                           framed(selection.matte, around), rows, Keep::the_objects)
                       .planes();
  if (std::holds_alternative<ObjectsInput>(*matte))
    objects.weight =
        each_plane(selection.gains, [&](const Plane& gain) { return over_alpha(gain, selection.matte); });
  return objects;
}

Emitter sum_of(std::span<const Emitter> emitters, Range rows) {
  Range columns;
  for (const Emitter& emitter : emitters) columns = joined(columns, emitter.colour[0].box().x);
  return {planes_of(emitters, {columns, rows})};
}

}  // namespace

Channels on_device(const RgbPlanes& colour, const Box& window, const Device& device) {
  Channels surfaces;
  for (size_t c = 0; c < 3; ++c)
    surfaces[c] =
        c > 0 && colour[c] == colour[0] ? surfaces[0] : Surface::of(framed(colour[c], window), device);
  return surfaces;
}

std::vector<Emitter> read_emitters(const Emit& source, const Plan& plan, const InputList& inputs, Band& band,
                                   Range rows) {
  const auto input = [&](NodeId node) { return &inputs[std::get<Input>(plan.nodes[node].operation).id]; };
  std::vector<Emitter> emitters;
  for (const Emit::Term& term : source.terms) {
    if (auto emitter = read_term(term, source, *input(term.colour), term.matte ? input(*term.matte) : nullptr,
                                 band, rows))
      emitters.push_back(std::move(*emitter));
    // Each holds planes of its own, so many are added up as they come.
    if (constexpr size_t most_held = 8; emitters.size() > most_held) emitters = {sum_of(emitters, rows)};
  }
  return emitters;
}

Surface emit(std::span<const Emitter> emitters, Box strip, const Device& device, Extent extent) {
  std::vector<Box> windows;
  Range lit;
  for (const Emitter& emitter : emitters) {
    const Box& window = windows.emplace_back(lit_window(emitter, strip, device));
    if (!window.empty()) lit = joined(lit, window.x);
  }
  if (lit.empty()) return {};
  if (extent == Extent::lit && device.is_cpu()) strip.x = whole_tiles(lit, strip.x);

  Surface sum;
  for (size_t i = 0; i < emitters.size(); ++i) {
    const Emitter& emitter = emitters[i];
    Box window = windows[i];
    if (window.empty()) continue;
    // Reading black is quicker than clearing. Nor can a GPU take a view that starts at any column.
    const Range held = emitter.interleaved ? emitter.interleaved->box.x : emitter.colour[0].box().x;
    const bool can_read_all = emitter.weight[0].empty() && overlap(strip.x, held) == strip.x;
    if (!device.is_cpu() || (sum.empty() && can_read_all)) window.x = strip.x;
    const bool overwrite = sum.empty() && window == strip;
    if (sum.empty()) sum = (overwrite ? Surface::blank : Surface::zeros)(strip, 3, device);
    add_emitter(emitter, sum.rows(window.y).columns(window.x), !overwrite);
  }
  return sum;
}

Surface emit(const Emit& source, std::span<const Emitter> emitters, const Box& strip, const Device& device,
             Extent extent) {
  const Grade& grade = source.after_matte;
  Surface light = emit(emitters, strip, device, grade.offset > 0 ? Extent::whole : extent);
  if (light.empty() && grade.offset > 0) light = Surface::zeros(strip, 3, device);
  if (light.empty() || (grade.is_identity() && !source.clamp)) return light;
  // The clamp reads all of a pixel's channels for each one that it writes, so it cannot work in place.
  Surface graded = source.clamp ? Surface::blank(light.box(), 3, device) : light;
  device.run(kernels::grade, {.input = light.exact(),
                              .scale = grade.scale,
                              .offset = grade.offset,
                              .ceiling = grade.ceiling.value_or(no_ceiling),
                              .limit = source.clamp.value_or(no_ceiling),
                              .output = graded.exact()});
  return graded;
}

}  // namespace glow
