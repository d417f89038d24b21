#pragma once

#include <optional>
#include <span>

#include "plan/filter_bank.h"

namespace glow {

/// One filter along one axis.
struct Step {
  enum class Kind {
    /// Down the columns, by the bank.
    vertical,
    /// Along the rows, by a sliding bank.
    slide,
    /// Along the rows, by any bank.
    resample,
    /// Along the rows, by the binomial bank to the next coarser level.
    halve,
    /// Along the rows, by the binomial bank to the next finer level.
    enlarge
  };

  Kind kind;
  FilterBank bank;
  /// For halve and enlarge: the fine position where coarse pixel 0 starts.
  int origin = 0;
  /// For halve: the edge pixels repeat outwards, where otherwise there is black.
  bool repeats_edge = false;

  struct Across {
    FilterBank bank;
    /// The most inputs under `row_padding` of its outputs.
    int span;
  };
  /// For a vertical step that merged() has made: a filter along the rows as well.
  std::optional<Across> across;
};

std::vector<Step> in_turn(std::vector<Step> first, std::vector<Step> second);

/// The rows that `steps` read to make `rows`.
Range rows_needed(std::span<const Step> steps, Range rows);

/// All that `steps` can make of an input over `box`.
Box box_after(std::span<const Step> steps, Box box);

}  // namespace glow
