#include "plan/stack.h"

#include <algorithm>
#include <utility>

namespace glow {
namespace {

Range stacked(Range rows, int images) { return {rows.begin, rows.begin + images * rows.size()}; }

/// `bank`, which reads the rows `inputs`, once for each image.
FilterBank stacked(const FilterBank& bank, Range inputs, int images) {
  const Range outputs = bank.outputs;
  return make_bank(stacked(outputs, images), BankLayout::tight, [&](int output, std::vector<Tap>& taps) {
    const int image = (output - outputs.begin) / outputs.size();
    const int i = (output - outputs.begin) % outputs.size();
    for (int t = 0; t < bank.taps; ++t) {
      // A tap beyond the image stays, with no weight, so that the first taps still rise with the outputs.
      const int input = bank.first[i] + t;
      taps.push_back({std::clamp(input, inputs.begin, inputs.end - 1) + image * inputs.size(),
                      inputs.contains(input) ? bank.weights[static_cast<size_t>(t) * bank.stride + i] : 0});
    }
  });
}

void stack(Path& path, Range rows, int images) {
  for (Step& step : path.steps) {
    if (step.kind == Step::Kind::vertical)
      step.bank = stacked(step.bank, std::exchange(rows, step.bank.outputs), images);
  }
}

template <class... Operations>
bool is_any_of(const Node& node) {
  return (std::holds_alternative<Operations>(node.operation) || ...);
}

}  // namespace

bool can_stack(const Plan& plan) {
  return plan.margin == 0 &&
         std::ranges::all_of(plan.nodes,
                             is_any_of<Input, Emit, Clipping, Headroom, Filter, Mix, Sum, Composite>);
}

Plan stacked(const Plan& plan, int images) {
  Plan all = plan;
  all.frame.y = stacked(plan.frame.y, images);
  for (Node& node : all.nodes) {
    if (auto* filter = std::get_if<Filter>(&node.operation)) {
      for (Path& path : filter->paths) stack(path, plan.nodes[path.from].box.y, images);
    }
    node.box.y = stacked(node.box.y, images);
  }
  return all;
}

}  // namespace glow
