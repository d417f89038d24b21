#include "engine/steps.h"

#include "kernels.h"

namespace glow {
namespace {

void apply(const Step& step, const Surface& input, const Surface& output, bool accumulate,
           Resident& resident) {
  const Device& device = resident.device();
  const FilterBank& bank = step.bank;
  const halide_dimension_t outputs{bank.outputs.begin, bank.stride, 1};
  const auto first = [&] { return View(resident.table(bank.first), halide_type_of<int>(), {outputs}); };
  const auto weights = [&] {
    return View(resident.table(bank.weights), halide_type_of<float>(),
                {outputs, {0, bank.taps, bank.stride}});
  };
  View target = output.padded().translated(0, step.kind == Step::Kind::enlarge ? -step.origin : 0);
  switch (step.kind) {
    case Step::Kind::vertical:
      device.run(on_any::vertical, input.padded(), accumulate, target, first(), weights(), target);
      break;
    case Step::Kind::resample:
      device.run(on_any::resample, input.exact(), accumulate, target, first(), weights(), target);
      break;
    case Step::Kind::slide:
      device.run(on_any::slide, input.exact(), accumulate, target, bank.outputs.begin - bank.first[0],
                 weights(), target);
      break;
    case Step::Kind::halve:
      device.run(on_any::halve, input.exact().translated(0, -step.origin), accumulate, target,
                 step.repeats_edge, target);
      break;
    case Step::Kind::enlarge: device.run(on_any::enlarge, input.exact(), accumulate, target, target); break;
  }
}

/// All that `step` can make of an input over `box`.
Box box_after(const Step& step, Box box) {
  (step.kind == Step::Kind::vertical ? box.y : box.x) = step.bank.outputs;
  return box;
}

}  // namespace

void pull(std::span<const Step> steps, const Surface& input, const Surface& output, bool accumulate,
          Resident& resident) {
  Surface current = input.rows(rows_needed(steps, output.box().y));
  if (steps.empty()) {
    resident.device().run(on_any::copy, current.padded(), accumulate, output.padded(), output.padded());
    return;
  }
  for (; steps.size() > 1; steps = steps.subspan(1)) {
    Box box = box_after(steps.front(), current.box());
    box.y = overlap(box.y, rows_needed(steps.subspan(1), output.box().y));
    const Surface next(box, input.channels(), input.device());
    apply(steps.front(), current, next, false, resident);
    current = next;
  }
  apply(steps.front(), current, output, accumulate, resident);
}

Surface push(std::span<const Step> steps, const Surface& input, Resident& resident) {
  Surface current = input;
  for (const Step& step : steps) {
    Box box = box_after(step, current.box());
    if (step.kind == Step::Kind::vertical) box.y = step.bank.outputs_for(current.box().y);
    const Surface next(box, input.channels(), input.device());
    apply(step, current, next, false, resident);
    current = next;
  }
  return current;
}

}  // namespace glow
