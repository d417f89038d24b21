#include "render/source_strip.h"

#include <bit>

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
  resident.device().run(colour[0].type() == SampleType::half ? kernels::emit_half : kernels::emit_float,
                        {.colour = {colour[0].bits(), colour[1].bits(), colour[2].bits()},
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
  device.run(kernels::grade, {.input = source.exact(),
                              .scale = grade.scale,
                              .offset = grade.offset,
                              .ceiling = grade.ceiling.value_or(no_ceiling),
                              .limit = plan.clamp.value_or(no_ceiling),
                              .output = shaped.exact()});
  return shaped;
}

Surface mixed(const std::array<Surface, 3>& colour, const Matrix& m) {
  const Device& device = colour[0].device();
  Surface result = Surface::blank(colour[0].box(), 3, device);
  device.run(kernels::transform, {.colour = {colour[0].exact(), colour[1].exact(), colour[2].exact()},
                                  .matrix = std::bit_cast<std::array<double, 9>>(m),
                                  .output = result.exact()});
  return result;
}

}  // namespace glow
