#include "sequence/run_sequence.h"

#include <algorithm>
#include <deque>
#include <future>
#include <mutex>

#include "sequence/run_movies.h"
#include "shot/run_frame.h"

namespace glow {
namespace {

using Status = FrameResult::Status;

class Runner {
 public:
  Runner(const Sequence& sequence, RunOptions options, RenderContext& context,
         const std::function<void(FrameResult)>& on_result)
      : sequence_(sequence), options_(options), context_(context), on_result_(on_result) {}

  void run_all() {
    context_.pool.few_at_once(sequence_.size(), at_once_, [&](size_t index) { run(index, at_once_ == 1); });
    await_all_but(0);
    std::ranges::sort(to_run_alone_);
    for (const size_t index : to_run_alone_) run(index, true);
  }

 private:
  void run(size_t index, bool is_alone) {
    FrameResult result{index, sequence_.job(index)};
    WrittenFrame frame;
    const bool is_movie = sequence_.folder() && involves_a_movie(result.job);
    if (is_movie && is_alone) return run_movie(std::move(result));
    const bool needs_room = is_movie || record(result, [&] { frame = attempt(result, options_, context_); });
    if (is_alone) return finish(std::move(result), std::move(frame));
    {
      const std::scoped_lock lock(mutex_);
      if (needs_room) return to_run_alone_.push_back(index);
      // This thread starts on the next frame while the disk takes that one.
      finishing_.push_back(std::async(&Runner::finish, this, std::move(result), std::move(frame)));
    }
    await_all_but(at_once_);
  }

  void run_movie(FrameResult result) {
    run_movie_of_folder(result, sequence_.movie_options(), options_, context_);
    const std::scoped_lock lock(mutex_);
    on_result_(std::move(result));
  }

  void finish(FrameResult result, WrittenFrame frame) {
    if (result.status == Status::written) record(result, [&] { result.report = frame.publish(); });
    const std::scoped_lock lock(mutex_);
    on_result_(std::move(result));
  }

  void await_all_but(size_t count) {
    for (std::unique_lock lock(mutex_); finishing_.size() > count; lock.lock()) {
      std::future<void> oldest = std::move(finishing_.front());
      finishing_.pop_front();
      lock.unlock();
      oldest.get();
    }
  }

  const Sequence& sequence_;
  RunOptions options_;
  RenderContext& context_;
  const std::function<void(FrameResult)>& on_result_;
  const size_t at_once_ = sequence_.jobs_at_once(context_.pool);
  std::mutex mutex_;
  std::vector<size_t> to_run_alone_;
  /// Last, so that if a frame throws, these end before the rest is gone.
  std::deque<std::future<void>> finishing_;
};

}  // namespace

void run_sequence(const Sequence& sequence, RunOptions options, RenderContext& context,
                  const std::function<void(FrameResult)>& on_result) {
  if (sequence.size() == 0) return;
  if (sequence.has_movies()) return run_movies(sequence, options, context, on_result);
  Runner(sequence, options, context, on_result).run_all();
}

}  // namespace glow
