#pragma once

#include <functional>

#include "sequence/sequence.h"

namespace glow {

struct FrameResult {
  enum class Status { written, skipped, failed, planned };

  size_t index = 0;
  FrameJob job;
  Status status = Status::written;
  std::string error;
  Report report;
  double seconds = 0;
};

struct RunOptions {
  bool skip_existing = false;
  /// Frames are only rehearsed.
  bool dry_run = false;
};

/// Runs the frames, several at once, and goes on past those that fail. `on_result` hears of each as it ends,
/// one at a time. Only a wrong request or a failed device stops the run.
void run_sequence(const Sequence& sequence, RunOptions options, RenderContext& context,
                  const std::function<void(FrameResult)>& on_result);

}  // namespace glow
