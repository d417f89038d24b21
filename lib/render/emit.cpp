#include "render/emit.h"

#include "kernels.h"
#include "render/pixels/samples.h"
#include "render/pixels/survey.h"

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

/// Most of an emission pass is black, and on the CPU finding that out is far quicker than filtering it.
bool can_skip(const Emitter& emitter, const Box& window, const Device& device) {
  return window.empty() ||
         (device.is_cpu() && !emitter.interleaved && emitter.grade.offset <= 0 &&
          is_black(each_plane(emitter.colour, [&](const Plane& plane) { return plane.cropped(window); })));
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
  if (input && !input->alpha && input->decode->is_identity() && !term.is_coverage)
    emitter.interleaved = band.interleaved(input->channels);
  if (const auto& pixels = emitter.interleaved) {
    // Light in the first row, as a beauty nearly always has, saves the scan of the rest.
    const int top = pixels->box.y.begin;
    const bool is_black = !pixels->first.gpu && content_of(pixels->rows({top, top + 1})) == Content::black &&
                          band.content_of(*input->channels[0].stream) == Content::black;
    if (is_black && emitter.grade.offset <= 0) return std::nullopt;
    emitter.colour = grey(Plane::black(pixels->type, pixels->stacked_box()));
  } else {
    emitter.colour = of_one_type(read_planes(colour, band));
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
                           selection.matte.framed(around), rows, Keep::the_objects)
                       .planes();
  if (std::holds_alternative<ObjectsInput>(*matte))
    objects.weight =
        each_plane(selection.gains, [&](const Plane& gain) { return over_alpha(gain, selection.matte); });
  return objects;
}

Emitter sum_of(std::span<const Emitter> emitters, Range rows) {
  Range columns;
  for (const Emitter& emitter : emitters) {
    const Range own = emitter.colour[0].box().x;
    if (!own.empty()) columns = columns.empty() ? own : hull(columns, own);
  }
  return {planes_of(emitters, {columns, rows})};
}

}  // namespace

Channels on_device(const RgbPlanes& colour, const Box& window, const Device& device) {
  Channels surfaces;
  for (size_t c = 0; c < 3; ++c)
    surfaces[c] =
        c > 0 && colour[c] == colour[0] ? surfaces[0] : Surface::of(colour[c].framed(window), device);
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

Surface emit(std::span<const Emitter> emitters, const Box& strip, const Device& device) {
  Surface sum;
  for (const Emitter& emitter : emitters) {
    Box window = overlap(strip, emitter.colour[0].box());
    if (!emitter.weight[0].empty()) window = overlap(window, emitter.weight[0].box());
    if (can_skip(emitter, window, device)) continue;
    // A GPU cannot take a view that starts at any column.
    if (!device.is_cpu()) window.x = strip.x;
    const bool overwrite = sum.empty() && window == strip;
    if (sum.empty()) sum = (overwrite ? Surface::blank : Surface::zeros)(strip, 3, device);
    add_emitter(emitter, sum.rows(window.y).columns(window.x), !overwrite);
  }
  return sum;
}

Surface emit(const Emit& source, std::span<const Emitter> emitters, const Box& strip, const Device& device) {
  const Grade& grade = source.after_matte;
  Surface light = emit(emitters, strip, device);
  if (light.empty() && grade.offset > 0) light = Surface::zeros(strip, 3, device);
  if (light.empty() || (grade.is_identity() && !source.clamp)) return light;
  // The clamp reads all of a pixel's channels for each one that it writes, so it cannot work in place.
  Surface graded = source.clamp ? Surface::blank(strip, 3, device) : light;
  device.run(kernels::grade, {.input = light.exact(),
                              .scale = grade.scale,
                              .offset = grade.offset,
                              .ceiling = grade.ceiling.value_or(no_ceiling),
                              .limit = source.clamp.value_or(no_ceiling),
                              .output = graded.exact()});
  return graded;
}

}  // namespace glow
