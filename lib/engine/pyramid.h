#pragma once

#include <vector>

#include "base/thread_pool.h"
#include "engine/surface.h"
#include "plan/plan.h"

namespace glow {

/// The buffers of a Spread.
class Pyramid {
 public:
  Pyramid(const Spread& spread, int channels);

  /// Adds a strip's share of the first buffer. Strips come from the top down, so sums never vary in order.
  void deposit(const Surface& share);
  /// Makes the other buffers but the last. Those that it does not read are dropped, unless `keep_all`.
  void build(ThreadPool& pool, bool keep_all);
  /// Some rows of any stage, once built.
  Surface strip(size_t stage, Range rows) const;

 private:
  void clear_down_to(int row);
  void evaluate(const Stage& stage, const Surface& output) const;

  const Spread& spread_;
  int channels_;
  std::vector<Surface> buffers_;
  int cleared_to_;
};

}  // namespace glow
