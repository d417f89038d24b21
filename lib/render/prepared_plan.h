#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "base/cache.h"
#include "render/device_tables.h"
#include "render/reading/reading.h"

namespace glow {

/// What the outputs hold.
struct Show {
  /// `beauty` is the picture with no glow, where it lies in the result.
  enum class Kind { result, source, glow, octave, buffers, beauty };

  Kind kind = Kind::result;
  /// From 1, the narrowest.
  int octave = 0;

  bool operator==(const Show&) const = default;
};

/// A Plan, with what devices have been given of it. Any number of frames may share one.
struct PreparedPlan {
  PreparedPlan(const Look& look, const Reading& reading, int frame_number, const Show& show = {});
  explicit PreparedPlan(Plan made) : plan(std::move(made)) {}

  /// For so many images at once, where can_stack() holds.
  std::shared_ptr<PreparedPlan> stack_of(int images);

  const Plan plan;
  const Show show;
  DeviceTables tables;

 private:
  Cache<std::shared_ptr<PreparedPlan>> stacks_;
};

/// The last few plans. A sequence, or a folder of sprites, asks for the same again and again. May be used
/// from many threads.
class PlanCache {
 public:
  std::shared_ptr<PreparedPlan> get(const Look& look, const Reading& reading, int frame_number,
                                    const Show& show = {});
  /// The same, for a caller that keeps what look_at_frame() gives.
  std::shared_ptr<PreparedPlan> get(const std::string& look_key, const Look& look, const Reading& reading,
                                    int frame_number, const Show& show = {});

 private:
  using Key = std::tuple<std::string, Geometry, Wiring, Show>;

  std::mutex mutex_;
  std::list<std::pair<Key, std::shared_ptr<PreparedPlan>>> plans_;
};

}  // namespace glow
