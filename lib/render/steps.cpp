#include "render/steps.h"

#include "kernels.h"

namespace glow {
namespace {

void apply(const Step& step, const Surface& input, const Surface& output, bool accumulate,
           Resident& resident) {
  const Device& device = resident.device();
  const FilterBank& bank = step.bank;
  auto [first, weights] = resident.tables(bank, !device.is_cpu() && !step.across);
  View target = output.padded().translated(0, step.kind == Step::Kind::enlarge ? -step.origin : 0);
  if (step.across) {
    auto [first_across, weights_across] = resident.tables(step.across->bank, true);
    // An image that cannot fill a GPU is done sooner with less work to a thread.
    const auto& kernel = output.box().area() < 65'536 ? on_any::separable_small : on_any::separable_large;
    return device.run(kernel, input.padded(), accumulate, target, first, weights, first_across,
                      weights_across, step.across->span, input.box().x.end - 1, target);
  }
  switch (step.kind) {
    case Step::Kind::vertical:
      return device.run(on_any::vertical, input.padded(), accumulate, target, first, weights, target);
    case Step::Kind::resample:
      return device.run(on_any::resample, input.exact(), accumulate, target, first, weights, target);
    case Step::Kind::slide:
      return run(glow_slide, input.exact(), accumulate, target, bank.outputs.begin - bank.first[0], weights,
                 target);
    case Step::Kind::halve:
      return run(glow_halve, input.exact().translated(0, -step.origin), accumulate, target, step.repeats_edge,
                 target);
    case Step::Kind::enlarge: return run(glow_enlarge, input.exact(), accumulate, target, target);
  }
}

}  // namespace

void pull(std::span<const Step> steps, const Surface& input, const Surface& output, bool accumulate,
          Resident& resident) {
  steps = resident.fitted(steps);
  Surface current = input;
  if (steps.empty()) {
    resident.device().run(on_any::copy, current.padded(), accumulate, output.padded(), output.padded());
    return;
  }
  for (; steps.size() > 1; steps = steps.subspan(1)) {
    Box box = box_after(steps.first(1), current.box());
    box.y = overlap(box.y, rows_needed(steps.subspan(1), output.box().y));
    const Surface next(box, input.channels(), input.device());
    apply(steps.front(), current, next, false, resident);
    current = next;
  }
  apply(steps.front(), current, output, accumulate, resident);
}

Surface push(std::span<const Step> steps, const Surface& input, Resident& resident) {
  Surface current = input;
  for (const Step& step : resident.fitted(steps)) {
    Box box = box_after({&step, 1}, current.box());
    if (step.kind == Step::Kind::vertical) box.y = step.bank.outputs_for(current.box().y);
    const Surface next(box, input.channels(), input.device());
    apply(step, current, next, false, resident);
    current = next;
  }
  return current;
}

}  // namespace glow
