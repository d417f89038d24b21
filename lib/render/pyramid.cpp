#include "render/pyramid.h"

#include <algorithm>
#include <utility>

#include "plan/binomial.h"
#include "render/engine.h"
#include "render/steps.h"
#include "render/survey.h"

namespace glow {
namespace {

/// Below this, waking another thread takes longer than the work.
constexpr int64_t smallest_shared_area = 16'384;

bool is_read_after(const Spread& spread, size_t buffer, size_t stage) {
  return std::any_of(spread.stages.begin() + stage + 1, spread.stages.end(), [&](const Stage& later) {
    return std::ranges::count(later.paths, buffer, &Path::from) > 0;
  });
}

}  // namespace

Pyramid::Pyramid(const Spread& spread, int channels, Resident& resident)
    : spread_(spread),
      resident_(resident),
      buffers_{Surface(spread.stages[0].box, channels, resident.device())},
      cleared_to_(spread.stages[0].box.y.begin) {}

// Rows are cleared as they are reached, while other threads decode, and are then still in cache.
void Pyramid::clear_down_to(int row) {
  buffers_[0].rows({cleared_to_, row}).clear();
  cleared_to_ = std::max(cleared_to_, row);
}

void Pyramid::deposit(const Surface& share) {
  if (share.box() == buffers_[0].box() && cleared_to_ == share.box().y.begin) {
    buffers_[0] = share;
    cleared_to_ = share.box().y.end;
    return;
  }
  clear_down_to(share.box().y.end);
  pull({}, share, buffers_[0].rows(share.box().y), true, resident_);
}

bool Pyramid::has_light() const {
  const Surface& first = buffers_[0];
  return std::ranges::any_of(cut({first.box().y.begin, cleared_to_}, strip_rows),
                             [&](Range rows) { return !is_black(first.rows(rows).on_host().planes()); });
}

void Pyramid::build(ThreadPool& pool, Spectra& spectra, bool keep_all) {
  const Device& device = resident_.device();
  const int channels = buffers_[0].channels();
  clear_down_to(buffers_[0].box().y.end);
  for (size_t index = 1; index + 1 < spread_.stages.size(); ++index) {
    const Stage& stage = spread_.stages[index];
    const Surface& buffer =
        buffers_.emplace_back(stage.convolution ? Surface::blank(stage.box, channels, device)
                                                : Surface(stage.box, channels, device));
    if (stage.convolution) {
      spectra.convolve(*stage.convolution, buffers_[stage.paths[0].from], buffer, pool);
    } else {
      const bool is_shared = device.is_cpu() && stage.box.area() >= smallest_shared_area;
      const auto strips = cut(stage.box.y, is_shared ? strip_rows / 2 : stage.box.height());
      pool.for_each(strips.size(), [&](size_t i) { evaluate(stage, buffer.rows(strips[i]), false); });
    }
    for (const Path& path : stage.paths) {
      if (!keep_all && !is_read_after(spread_, path.from, index)) buffers_[path.from] = {};
    }
  }
}

const FilterBank* Pyramid::last_filter() const {
  const std::vector<Path>& paths = spread_.stages.back().paths;
  if (paths.size() != 1 || paths[0].steps.empty()) return nullptr;
  const Step& step = paths[0].steps.back();
  return step.kind == Step::Kind::vertical && step.bank.taps <= tap_padding ? &step.bank : nullptr;
}

Surface Pyramid::before_last_filter(const Box& strip) const {
  const Path& path = spread_.stages.back().paths[0];
  const std::span steps(path.steps);
  const auto earlier = steps.first(steps.size() - 1);
  const Surface& input = buffers_[path.from];
  const Range rows = overlap(rows_needed(steps.last(1), strip.y), box_after(earlier, input.box()).y);
  Surface result({strip.x, rows}, input.channels(), input.device());
  pull(earlier, input, result, false, resident_);
  return result;
}

void Pyramid::evaluate(const Stage& stage, const Surface& output, bool accumulate) const {
  for (const Path& path : stage.paths)
    pull(path.steps, buffers_[path.from], output, std::exchange(accumulate, true), resident_);
}

}  // namespace glow
