#pragma once

#include <functional>
#include <vector>

#include "image/box.h"

namespace glow {

/// A linear filter along one axis in which every output has weights of its own. That is how edges are
/// exact at any size: what lies beyond them is folded into the weights, and kernels know nothing of it.
struct FilterBank {
  Range outputs;
  int taps = 0;
  /// The length of `first`, and of each tap's run in `weights`. Padding weighs 0.
  int stride = 0;
  /// The input under each output's first tap.
  std::vector<int> first;
  std::vector<float> weights;

  /// The inputs that these outputs read.
  Range inputs_for(Range some_outputs) const;
  /// The outputs that read these inputs.
  Range outputs_for(Range inputs) const;
};

struct Tap {
  int input;
  double weight;
};
/// Appends the taps of one output. Those on the same input add up.
using TapSource = std::function<void(int output, std::vector<Tap>& taps)>;

enum class BankLayout {
  /// As few taps as may be.
  tight,
  /// `first` rises by 1 with each output, so that a kernel can load whole vectors.
  sliding
};

FilterBank make_bank(Range outputs, BankLayout layout, const TapSource& source);

/// `second` after `first`, as one filter.
FilterBank compose(const FilterBank& first, const FilterBank& second);

}  // namespace glow
