#include "render/source_strip.h"

#include "kernels.h"
#include "render/survey.h"

namespace glow {
namespace {

constexpr double no_ceiling = 1e30;

void emit(const Emitter& emitter, const Surface& target, bool accumulate, const Resident& resident) {
  const auto colour = resident.colour(emitter.colour, target.box());
  const bool weighted = !emitter.weight[0].empty();
  // The kernel wants weights of the right size even where it reads none.
  const auto weight =
      weighted ? resident.colour(emitter.weight, target.box()) : std::array{target, target, target};
  const Grade& grade = emitter.grade;
  resident.device().run(colour[0].type() == SampleType::half ? on_any::emit_half : on_any::emit_float,
                        colour[0].bits(), colour[1].bits(), colour[2].bits(), weight[0].floats(),
                        weight[1].floats(), weight[2].floats(), emitter.gain[0], emitter.gain[1],
                        emitter.gain[2], weighted, emitter.threshold > 0 || !grade.is_identity(), accumulate,
                        grade.scale, grade.offset, grade.ceiling.value_or(no_ceiling), emitter.threshold,
                        emitter.knee * emitter.threshold, target.exact(), target.exact());
}

/// Most of an emission pass is black, and on the CPU finding that out is far quicker than filtering it.
bool can_skip(const Emitter& emitter, const Box& window, const Device& device) {
  return window.empty() ||
         (device.is_cpu() && emitter.grade.offset <= 0 &&
          is_black(each_plane(emitter.colour, [&](const Plane& plane) { return plane.cropped(window); })));
}

}  // namespace

Surface source_strip(std::span<const Emitter> emitters, const Plan& plan, const Box& strip,
                     const Resident& resident) {
  const Device& device = resident.device();
  Surface source;
  for (const Emitter& emitter : emitters) {
    Box window = overlap(strip, emitter.colour[0].box());
    if (!emitter.weight[0].empty()) window = overlap(window, emitter.weight[0].box());
    if (can_skip(emitter, window, device)) continue;
    if (!device.is_cpu()) window.x = strip.x;
    const bool overwrite = source.empty() && window == strip;
    if (source.empty()) source = (overwrite ? Surface::blank : Surface::zeros)(strip, 3, device);
    emit(emitter, source.rows(window.y).columns(window.x), !overwrite, resident);
  }

  const Grade& grade = plan.grade;
  if (source.empty() && grade.offset > 0) source = Surface::zeros(strip, 3, device);
  if (source.empty() || (grade.is_identity() && !plan.clamp)) return source;
  Surface shaped = Surface::blank(strip, 3, device);
  device.run(on_any::shape, source.exact(), grade.scale, grade.offset, grade.ceiling.value_or(no_ceiling),
             plan.clamp.value_or(no_ceiling), shaped.exact());
  return shaped;
}

Surface mixed(const std::array<Surface, 3>& colour, const Matrix& m) {
  const Device& device = colour[0].device();
  Surface result = Surface::blank(colour[0].box(), 3, device);
  device.run(on_any::mix, colour[0].exact(), colour[1].exact(), colour[2].exact(), m[0][0], m[0][1], m[0][2],
             m[1][0], m[1][1], m[1][2], m[2][0], m[2][1], m[2][2], result.exact());
  return result;
}

}  // namespace glow
