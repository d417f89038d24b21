#include "sequence/frame_result.h"

#include "base/error.h"
#include "base/stopwatch.h"
#include "shot/stamp.h"

namespace glow {

bool record(FrameResult& result, const std::function<void()>& work) {
  Stopwatch clock;
  bool lacked_memory = false;
  try {
    work();
  } catch (const Error& error) {
    lacked_memory = error.kind() == Error::Kind::memory;
    if (error.kind() != Error::Kind::failure && !lacked_memory) throw;
    result.status = FrameResult::Status::failed;
    result.error = error.what();
  }
  result.seconds += clock.lap();
  return lacked_memory;
}

WrittenFrame attempt(FrameResult& result, RunOptions options, RenderContext& context) {
  if (options.skip_existing && is_done(result.job, result.report.warnings)) {
    result.status = FrameResult::Status::skipped;
    return {};
  }
  if (!options.dry_run) return write_frame(result.job, context);
  result.report = rehearse_frame(result.job, context);
  result.status = FrameResult::Status::planned;
  return {};
}

}  // namespace glow
