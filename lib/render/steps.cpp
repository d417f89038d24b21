#include "render/steps.h"

#include "image/padding.h"
#include "kernels.h"

namespace glow {
namespace {

void apply(const Step& step, const Surface& input, const Surface& output, bool accumulate,
           DeviceTables& tables) {
  const Device& device = input.device();
  const FilterBank& bank = step.bank;
  auto [first, weights] = tables.bank(bank, !device.is_cpu() && !step.across, device);
  View target = output.padded().translated(0, step.kind == Step::Kind::enlarge ? -step.origin : 0);
  if (step.across) {
    auto [first_across, weights_across] = tables.bank(step.across->bank, true, device);
    // A small image leaves most of a GPU idle, so it is shared out among more threads.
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

Range whole_tiles(Range lit, Range row) {
  const Range own = overlap(lit.grown(1), row).moved(-row.begin);
  const Range tiles{own.begin / row_padding * row_padding, round_up(own.end, row_padding)};
  return overlap(tiles.moved(row.begin), row);
}

Range columns_reached(std::span<const Step> steps, Range lit) {
  for (const Step& step : steps) {
    const FilterBank& bank = step.across ? step.across->bank : step.bank;
    // Only the regular banks are sure to take their inputs in order.
    if (step.across || step.kind == Step::Kind::resample) {
      lit = bank.outputs;
    } else if (step.kind != Step::Kind::vertical) {
      lit = whole_tiles(bank.outputs_for(lit), bank.outputs);
    }
  }
  return lit;
}

void run_steps(std::span<const Step> steps, const Surface& input, const Surface& output, bool accumulate,
               DeviceTables& tables) {
  steps = tables.fitted(steps, input.device());
  Surface current = input;
  if (steps.empty()) {
    input.device().run(kernels::copy, {.input = current.padded(),
                                       .accumulate = accumulate,
                                       .before = output.padded(),
                                       .output = output.padded()});
    return;
  }
  for (; steps.size() > 1; steps = steps.subspan(1)) {
    Box box = box_after(steps.first(1), current.box());
    box.y = overlap(box.y, rows_needed(steps.subspan(1), output.box().y));
    const Surface next(box, input.channels(), input.device());
    apply(steps.front(), current, next, false, tables);
    current = next;
  }
  apply(steps.front(), current, output, accumulate, tables);
}

Surface run_steps_on_strip(std::span<const Step> steps, const Surface& input, DeviceTables& tables) {
  Surface current = input;
  for (const Step& step : tables.fitted(steps, input.device())) {
    Box box{columns_reached({&step, 1}, current.box().x), current.box().y};
    if (step.kind == Step::Kind::vertical) box.y = step.bank.outputs_for(current.box().y);
    const Surface next(box, input.channels(), input.device());
    apply(step, current, next, false, tables);
    current = next;
  }
  return current;
}

}  // namespace glow
