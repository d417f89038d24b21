#pragma once

#include <vector>

#include "base/thread_pool.h"
#include "plan/plan.h"
#include "render/resident.h"
#include "render/spectra.h"

namespace glow {

/// The buffers of a Spread.
class Pyramid {
 public:
  Pyramid(const Spread& spread, int channels, Resident& resident);

  const Spread& spread() const { return spread_; }
  /// Adds a strip's share of the first buffer. Strips come from the top down, so sums never vary in order.
  void deposit(const Surface& share);
  /// Whether anything but black has been deposited. Before build().
  bool has_light() const;
  /// Makes the other buffers but the last. Those that it does not read are dropped, unless `keep_all`.
  void build(ThreadPool& pool, Spectra& spectra, bool keep_all);

  const Surface& buffer(size_t stage) const { return buffers_.at(stage); }
  /// Writes or adds to `output` its rows of the last stage.
  void glow(const Surface& output, bool accumulate) const {
    evaluate(spread_.stages.back(), output, accumulate);
  }

  /// The last stage's last step, if it is nothing but a short vertical filter. Else null.
  const FilterBank* last_filter() const;
  /// What that filter reads to make `strip`.
  Surface before_last_filter(const Box& strip) const;

 private:
  void clear_down_to(int row);
  void evaluate(const Stage& stage, const Surface& output, bool accumulate) const;

  const Spread& spread_;
  Resident& resident_;
  std::vector<Surface> buffers_;
  int cleared_to_;
};

}  // namespace glow
