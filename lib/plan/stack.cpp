#include "plan/stack.h"

#include <algorithm>

namespace glow {
namespace {

Range stacked(Range rows, int images) { return {rows.begin, rows.begin + images * rows.size()}; }

/// The part of `bank` that goes from `inputs` to `outputs`, once for each image.
FilterBank stacked(const FilterBank& bank, Range inputs, Range outputs, int images) {
  return make_bank(stacked(outputs, images), BankLayout::tight, [&](int output, std::vector<Tap>& taps) {
    const int image = (output - outputs.begin) / outputs.size();
    const int i = output - image * outputs.size() - bank.outputs.begin;
    for (int t = 0; t < bank.taps; ++t) {
      // A tap beyond the image stays, with no weight, so that the first taps still rise with the outputs.
      const int input = bank.first[i] + t;
      taps.push_back({std::clamp(input, inputs.begin, inputs.end - 1) + image * inputs.size(),
                      inputs.contains(input) ? bank.weights[static_cast<size_t>(t) * bank.stride + i] : 0});
    }
  });
}

bool is_vertical(const Step& step) { return step.kind == Step::Kind::vertical; }

void stack(Path& path, Range inputs, Range node_rows, int images) {
  for (auto left = std::ranges::count_if(path.steps, is_vertical); Step & step : path.steps) {
    if (!is_vertical(step)) continue;
    const Range outputs = --left == 0 ? node_rows : step.bank.outputs;
    step.bank = stacked(step.bank, inputs, outputs, images);
    inputs = outputs;
  }
}

template <class... Operations>
bool is_any_of(const Node& node) {
  return (std::holds_alternative<Operations>(node.operation) || ...);
}

}  // namespace

bool can_stack(const Plan& plan) {
  const auto suits = [&](const Node& node) {
    const auto* filter = std::get_if<Filter>(&node.operation);
    if (!filter) return is_any_of<Input, Emit, Clipping, Headroom, Mix, Sum, Composite>(node);
    // With no bank down the columns, nothing could put the images of a taller node in their places.
    return std::ranges::all_of(filter->paths, [&](const Path& path) {
      const Range rows = box_after(path.steps, plan.nodes[path.from].box).y;
      return std::ranges::any_of(path.steps, is_vertical) ? overlap(rows, node.box.y) == node.box.y
                                                          : rows == node.box.y;
    });
  };
  return plan.margin == 0 && std::ranges::all_of(plan.nodes, suits);
}

Plan stacked(const Plan& plan, int images) {
  Plan all = plan;
  all.frame.y = stacked(plan.frame.y, images);
  for (Node& node : all.nodes) {
    if (auto* filter = std::get_if<Filter>(&node.operation)) {
      for (Path& path : filter->paths) stack(path, plan.nodes[path.from].box.y, node.box.y, images);
    }
    node.box.y = stacked(node.box.y, images);
  }
  return all;
}

}  // namespace glow
