#include "engine/steps.h"

#include "kernels.h"

namespace glow {
namespace {

Buffer<const int, 1> first_inputs(const FilterBank& bank) {
  return Buffer<const int, 1>(bank.first.data(), bank.stride).translated(0, bank.outputs.begin);
}

Buffer<const float, 2> weights(const FilterBank& bank) {
  return Buffer<const float, 2>(bank.weights.data(), bank.stride, bank.taps)
      .translated(0, bank.outputs.begin);
}

void apply(const Step& step, const Surface& input, const Surface& output, bool accumulate) {
  const FilterBank& bank = step.bank;
  switch (step.kind) {
    case Step::Kind::vertical:
      run(glow_vertical, input.padded(), accumulate, first_inputs(bank), weights(bank), output.padded());
      break;
    case Step::Kind::resample:
      run(glow_resample, input.exact(), accumulate, first_inputs(bank), weights(bank), output.padded());
      break;
    case Step::Kind::slide:
      run(glow_slide, input.exact(), accumulate, bank.outputs.begin - bank.first[0], weights(bank),
          output.padded());
      break;
    case Step::Kind::halve:
      run(glow_halve, input.exact().translated(0, -step.origin), accumulate, step.repeats_edge,
          output.padded());
      break;
    case Step::Kind::enlarge:
      run(glow_enlarge, input.exact(), accumulate, output.padded().translated(0, -step.origin));
      break;
  }
}

/// All that `step` can make of an input over `box`.
Box box_after(const Step& step, Box box) {
  (step.kind == Step::Kind::vertical ? box.y : box.x) = step.bank.outputs;
  return box;
}

}  // namespace

void pull(std::span<const Step> steps, const Surface& input, const Surface& output, bool accumulate) {
  Surface current = input.rows(rows_needed(steps, output.box().y));
  for (; steps.size() > 1; steps = steps.subspan(1)) {
    Box box = box_after(steps.front(), current.box());
    box.y = overlap(box.y, rows_needed(steps.subspan(1), output.box().y));
    const Surface next(box, input.channels());
    apply(steps.front(), current, next, false);
    current = next;
  }
  apply(steps.front(), current, output, accumulate);
}

Surface push(std::span<const Step> steps, const Surface& input) {
  Surface current = input;
  for (const Step& step : steps) {
    Box box = box_after(step, current.box());
    if (step.kind == Step::Kind::vertical) box.y = step.bank.outputs_for(current.box().y);
    const Surface next(box, input.channels());
    apply(step, current, next, false);
    current = next;
  }
  return current;
}

void add(const Surface& input, const Surface& output) {
  run(glow_copy, input.padded(), true, output.rows(input.box().y).padded());
}

}  // namespace glow
