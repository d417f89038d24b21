#include "engine/source_strip.h"

#include "engine/survey.h"
#include "kernels.h"

namespace glow {
namespace {

constexpr double no_ceiling = 1e30;

Colour cropped(const Colour& colour, const Box& window) {
  return each_plane(colour, [&](const Plane& plane) { return plane.cropped(window); });
}

void emit(const Emitter& emitter, const Box& window, const Surface& source, bool accumulate) {
  const Colour colour = cropped(emitter.colour, window);
  const bool weighted = !emitter.weight[0].empty();
  // The kernel wants weights of the right size even where it reads none.
  const Colour weight = cropped(weighted ? emitter.weight : source.colour(), window);
  const Grade& grade = emitter.grade;
  run(colour[0].type() == SampleType::half ? glow_emit_half : glow_emit_float, bits(colour[0]),
      bits(colour[1]), bits(colour[2]), floats(weight[0]), floats(weight[1]), floats(weight[2]),
      emitter.gain[0], emitter.gain[1], emitter.gain[2], weighted,
      emitter.threshold > 0 || !grade.is_identity(), accumulate, grade.scale, grade.offset,
      grade.ceiling.value_or(no_ceiling), emitter.threshold, emitter.knee * emitter.threshold,
      source.rows(window.y).exact().cropped(0, window.x.begin, window.width()));
}

}  // namespace

Surface source_strip(std::span<const Emitter> emitters, const Plan& plan, const Box& strip) {
  Surface source;
  for (const Emitter& emitter : emitters) {
    Box window = overlap(strip, emitter.colour[0].box());
    if (!emitter.weight[0].empty()) window = overlap(window, emitter.weight[0].box());
    // Most of an emission pass is black, and finding that out is far quicker than filtering it.
    if (window.empty() || (emitter.grade.offset <= 0 && is_black(cropped(emitter.colour, window)))) continue;
    const bool overwrite = source.empty() && window == strip;
    if (source.empty()) source = overwrite ? Surface::blank(strip, 3) : Surface::zeros(strip, 3);
    emit(emitter, window, source, !overwrite);
  }

  const Grade& grade = plan.grade;
  if (source.empty() && grade.offset > 0) source = Surface::zeros(strip, 3);
  if (source.empty() || (grade.is_identity() && !plan.clamp)) return source;
  Surface shaped = Surface::blank(strip, 3);
  run(glow_shape, source.exact(), grade.scale, grade.offset, grade.ceiling.value_or(no_ceiling),
      plan.clamp.value_or(no_ceiling), shaped.exact());
  return shaped;
}

Surface mixed(const Colour& colour, const Matrix& matrix) {
  std::array<float, 9> rows{};
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = static_cast<float>(matrix[i / 3][i % 3]);
  Surface result = Surface::blank(colour[0].box(), 3);
  run(glow_mix, floats(colour[0]), floats(colour[1]), floats(colour[2]), Buffer<float, 2>(rows.data(), 3, 3),
      result.exact());
  return result;
}

}  // namespace glow
