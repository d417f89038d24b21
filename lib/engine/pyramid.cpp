#include "engine/pyramid.h"

#include <algorithm>

#include "engine/engine.h"
#include "engine/steps.h"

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

Pyramid::Pyramid(const Spread& spread, int channels)
    : spread_(spread),
      channels_(channels),
      buffers_{Surface(spread.stages[0].box, channels)},
      cleared_to_(spread.stages[0].box.y.begin) {}

// Rows are cleared as they are reached, while other threads decode, and are then still in cache.
void Pyramid::clear_down_to(int row) {
  buffers_[0].rows({cleared_to_, row}).clear();
  cleared_to_ = std::max(cleared_to_, row);
}

void Pyramid::deposit(const Surface& share) {
  clear_down_to(share.box().y.end);
  add(share, buffers_[0]);
}

void Pyramid::build(ThreadPool& pool, bool keep_all) {
  clear_down_to(buffers_[0].box().y.end);
  for (size_t index = 1; index + 1 < spread_.stages.size(); ++index) {
    const Stage& stage = spread_.stages[index];
    const Surface buffer(stage.box, channels_);
    const auto strips =
        cut(stage.box.y, stage.box.area() < smallest_shared_area ? stage.box.height() : strip_rows / 2);
    pool.for_each(strips.size(), [&](size_t i) { evaluate(stage, buffer.rows(strips[i])); });
    buffers_.push_back(buffer);
    for (const Path& path : stage.paths) {
      if (!keep_all && !is_read_after(spread_, path.from, index)) buffers_[path.from] = {};
    }
  }
}

Surface Pyramid::strip(size_t stage, Range rows) const {
  if (stage < buffers_.size()) return buffers_[stage].rows(rows);
  Surface output({spread_.stages[stage].box.x, rows}, channels_);
  evaluate(spread_.stages[stage], output);
  return output;
}

void Pyramid::evaluate(const Stage& stage, const Surface& output) const {
  for (const Path& path : stage.paths)
    pull(path.steps, buffers_[path.from], output, &path != stage.paths.data());
}

}  // namespace glow
