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
    const auto& kernel = output.box().area() < 65'536 ? kernels::separable_small : kernels::separable_large;
    return device.run(kernel, {.input = input.padded(),
                               .accumulate = accumulate,
                               .before = target,
                               .first_down = first,
                               .weights_down = weights,
                               .first_across = first_across,
                               .weights_across = weights_across,
                               .span = step.across->span,
                               .last = input.box().x.end - 1,
                               .output = target});
  }
  switch (step.kind) {
    case Step::Kind::vertical:
      return device.run(kernels::vertical, {.input = input.padded(),
                                            .accumulate = accumulate,
                                            .before = target,
                                            .first = first,
                                            .weights = weights,
                                            .output = target});
    case Step::Kind::resample:
      return device.run(kernels::resample, {.input = input.exact(),
                                            .accumulate = accumulate,
                                            .before = target,
                                            .first = first,
                                            .weights = weights,
                                            .output = target});
    case Step::Kind::slide:
      return device.run(kernels::slide, {.input = input.exact(),
                                         .accumulate = accumulate,
                                         .before = target,
                                         .lead = bank.outputs.begin - bank.first[0],
                                         .weights = weights,
                                         .output = target});
    case Step::Kind::halve:
      return device.run(kernels::halve, {.input = input.exact().translated(0, -step.origin),
                                         .accumulate = accumulate,
                                         .before = target,
                                         .repeat_edge = step.repeats_edge,
                                         .output = target});
    case Step::Kind::enlarge:
      return device.run(
          kernels::enlarge,
          {.input = input.exact(), .accumulate = accumulate, .before = target, .output = target});
  }
}

}  // namespace

void pull(std::span<const Step> steps, const Surface& input, const Surface& output, bool accumulate,
          Resident& resident) {
  steps = resident.fitted(steps);
  Surface current = input;
  if (steps.empty()) {
    resident.device().run(kernels::copy, {.input = current.padded(),
                                          .accumulate = accumulate,
                                          .before = output.padded(),
                                          .output = output.padded()});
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
