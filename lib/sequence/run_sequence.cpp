#include "sequence/run_sequence.h"

#include <algorithm>
#include <deque>
#include <future>
#include <mutex>

#include "base/error.h"
#include "base/stopwatch.h"
#include "shot/run_frame.h"
#include "shot/stamp.h"

namespace glow {
namespace {

using Status = FrameResult::Status;

/// Runs a part of a frame's work, and records its time and its failure. Gives whether that was for want of
/// memory.
bool record(FrameResult& result, const std::function<void()>& work) {
  Stopwatch clock;
  bool lacked_memory = false;
  try {
    work();
  } catch (const Error& error) {
    lacked_memory = error.kind() == Error::Kind::memory;
    if (error.kind() != Error::Kind::failure && !lacked_memory) throw;
    result.status = Status::failed;
    result.error = error.what();
  }
  result.seconds += clock.lap();
  return lacked_memory;
}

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
    const bool lacked_memory = record(result, [&] {
      if (options_.skip_existing && is_done(result.job, result.report.warnings)) {
        result.status = Status::skipped;
      } else if (options_.dry_run) {
        result.report = rehearse_frame(result.job, context_);
        result.status = Status::planned;
      } else {
        frame = write_frame(result.job, context_);
      }
    });
    if (is_alone) return finish(std::move(result), std::move(frame));
    {
      const std::scoped_lock lock(mutex_);
      if (lacked_memory) return to_run_alone_.push_back(index);
      // This thread starts on the next frame while the disk takes that one.
      finishing_.push_back(std::async(&Runner::finish, this, std::move(result), std::move(frame)));
    }
    await_all_but(at_once_);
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
  if (sequence.size() > 0) Runner(sequence, options, context, on_result).run_all();
}

}  // namespace glow
