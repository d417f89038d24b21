#include "plan/merge.h"

#include <algorithm>
#include <optional>

#include "plan/binomial.h"

namespace glow {
namespace {

constexpr int most_composed_taps = 16;
/// Keeps a tile of 16 rows within the 32 KB of shared memory that every GPU has.
constexpr int widest_tile_span = 496;

/// The most inputs that a tile of outputs reads, from its first output's first.
std::optional<int> tile_span(const FilterBank& bank) {
  int span = 0;
  for (int i = 0; i < bank.outputs.size(); ++i) {
    const int offset = bank.first[i] - bank.first[i - i % row_padding];
    span = std::max(span, offset + round_up(bank.taps, tap_padding));
    if (offset < 0 || span > widest_tile_span) return std::nullopt;
  }
  return span;
}

bool absorb(Step& step, const Step& next) {
  // One that goes back to the start, to wrap round, would give the two a bank as wide as the image.
  if (!std::ranges::is_sorted(step.bank.first)) return false;
  if (step.kind != next.kind || std::max(step.bank.taps, next.bank.taps) > most_composed_taps) return false;
  FilterBank both = compose(step.bank, next.bank);
  if (both.taps > most_composed_taps) return false;
  step.bank = std::move(both);
  return true;
}

bool pair_up(Step& step, const Step& next) {
  if (step.kind == next.kind || step.across) return false;
  const bool goes_down_first = step.kind == Step::Kind::vertical;
  const FilterBank& across = (goes_down_first ? next : step).bank;
  const auto span = tile_span(across);
  if (!span) return false;
  step = {.kind = Step::Kind::vertical,
          .bank = (goes_down_first ? step : next).bank,
          .across = {{across, *span}}};
  return true;
}

std::vector<Step> joined(std::span<const Step> steps, bool (*join)(Step&, const Step&)) {
  std::vector<Step> fewer;
  for (const Step& step : steps) {
    if (fewer.empty() || !join(fewer.back(), step)) fewer.push_back(step);
  }
  return fewer;
}

}  // namespace

std::vector<Step> merged(std::span<const Step> steps) {
  std::vector<Step> general(steps.begin(), steps.end());
  for (Step& step : general) {
    if (step.kind != Step::Kind::vertical) step.kind = Step::Kind::resample;
  }
  return joined(joined(general, absorb), pair_up);
}

}  // namespace glow
