#include "plan/step.h"

#include <algorithm>
#include <iterator>
#include <ranges>

namespace glow {

std::vector<Step> in_turn(std::vector<Step> first, std::vector<Step> second) {
  std::ranges::move(second, std::back_inserter(first));
  return first;
}

Range rows_needed(std::span<const Step> steps, Range rows) {
  for (const Step& step : std::views::reverse(steps)) {
    if (step.kind == Step::Kind::vertical) rows = step.bank.inputs_for(overlap(rows, step.bank.outputs));
  }
  return rows;
}

Box box_after(std::span<const Step> steps, Box box) {
  for (const Step& step : steps) {
    (step.kind == Step::Kind::vertical ? box.y : box.x) = step.bank.outputs;
    if (step.across) box.x = step.across->bank.outputs;
  }
  return box;
}

}  // namespace glow
