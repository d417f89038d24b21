#include "plan/filter_bank.h"

#include <algorithm>
#include <limits>

#include "plan/binomial.h"

namespace glow {
namespace {

constexpr Range nothing_yet{std::numeric_limits<int>::max() / 2, std::numeric_limits<int>::min() / 2};

}  // namespace

Range FilterBank::inputs_for(Range some_outputs) const {
  Range inputs = nothing_yet;
  for (int output = some_outputs.begin; output < some_outputs.end; ++output) {
    const int input = first[output - outputs.begin];
    inputs = hull(inputs, {input, input + taps});
  }
  return inputs;
}

Range FilterBank::outputs_for(Range inputs) const {
  const auto begin = first.begin();
  const auto end = begin + outputs.size();
  const auto lowest = std::upper_bound(begin, end, inputs.begin - taps);
  const auto past = std::lower_bound(begin, end, inputs.end);
  return Range{static_cast<int>(lowest - begin), static_cast<int>(past - begin)}.moved(outputs.begin);
}

FilterBank make_bank(Range outputs, BankLayout layout, const TapSource& source) {
  FilterBank bank{.outputs = outputs, .taps = 1, .stride = padded_stride(outputs.size())};
  std::vector<Tap> taps;
  std::vector<size_t> starts{0};
  Range reach = nothing_yet;
  for (int output = outputs.begin; output < outputs.end; ++output) {
    source(output, taps);
    Range inputs = nothing_yet;
    for (size_t i = starts.back(); i < taps.size(); ++i)
      inputs = hull(inputs, {taps[i].input, taps[i].input + 1});
    if (inputs.empty()) inputs = {output, output + 1};
    starts.push_back(taps.size());
    bank.first.push_back(inputs.begin);
    bank.taps = std::max(bank.taps, inputs.size());
    reach = hull(reach, inputs.moved(-output));
  }
  if (layout == BankLayout::sliding) {
    bank.taps = reach.size();
    for (int i = 0; i < outputs.size(); ++i) bank.first[i] = outputs.begin + i + reach.begin;
  }
  bank.first.resize(bank.stride, bank.first.back());
  bank.weights.resize(static_cast<size_t>(round_up(bank.taps, tap_padding)) * bank.stride);
  for (int i = 0; i < outputs.size(); ++i) {
    for (size_t k = starts[i]; k < starts[i + 1]; ++k) {
      const auto tap = static_cast<size_t>(taps[k].input - bank.first[i]);
      bank.weights[tap * bank.stride + i] += static_cast<float>(taps[k].weight);
    }
  }
  return bank;
}

FilterBank compose(const FilterBank& first, const FilterBank& second) {
  const auto for_each_tap = [](const FilterBank& bank, int output, const auto& visit) {
    const int i = output - bank.outputs.begin;
    for (int t = 0; t < bank.taps; ++t) {
      visit(bank.first[i] + t, double{bank.weights[static_cast<size_t>(t) * bank.stride + i]});
    }
  };
  return make_bank(second.outputs, BankLayout::tight, [&](int output, std::vector<Tap>& taps) {
    for_each_tap(second, output, [&](int middle, double outer) {
      if (!first.outputs.contains(middle)) return;
      for_each_tap(first, middle, [&](int input, double inner) { taps.push_back({input, outer * inner}); });
    });
  });
}

}  // namespace glow
