#include "render/prepared_plan.h"

#include <algorithm>

#include "look/look_file.h"
#include "plan/stack.h"

namespace glow {

PreparedPlan::PreparedPlan(const Look& look, const Reading& reading, int frame_number, const Show& shown)
    : plan(make_plan(look, reading.geometry, reading.wiring, frame_number,
                     shown.kind == Show::Kind::octave ? std::optional(shown.octave - 1) : std::nullopt)),
      show(shown) {}

std::shared_ptr<PreparedPlan> PreparedPlan::stack_of(int images) {
  constexpr size_t room = 4;
  return stacks_.get(std::to_string(images), room,
                     [&] { return std::make_shared<PreparedPlan>(stacked(plan, images)); });
}

std::shared_ptr<PreparedPlan> PlanCache::get(const Look& look, const Reading& reading, int frame_number,
                                             const Show& show) {
  return get(look_at_frame(look, frame_number), look, reading, frame_number, show);
}

std::shared_ptr<PreparedPlan> PlanCache::get(const std::string& look_key, const Look& look,
                                             const Reading& reading, int frame_number, const Show& show) {
  constexpr size_t room = 4;
  Key key{look_key, reading.geometry, reading.wiring, show};
  std::unique_lock lock(mutex_);
  if (const auto found =
          std::ranges::find(plans_, key, [](const auto& entry) -> const Key& { return entry.first; });
      found != plans_.end()) {
    plans_.splice(plans_.begin(), plans_, found);
    return found->second;
  }
  // Without the lock, so that threads plan different frames at once.
  lock.unlock();
  auto plan = std::make_shared<PreparedPlan>(look, reading, frame_number, show);
  lock.lock();
  if (plans_.size() == room) plans_.pop_back();
  return plans_.emplace_front(std::move(key), std::move(plan)).second;
}

}  // namespace glow
