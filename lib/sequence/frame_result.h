#pragma once

#include "shot/run_frame.h"

namespace glow {

struct RunOptions {
  bool skip_existing = false;
  /// Frames are only rehearsed.
  bool dry_run = false;
};

struct FrameResult {
  enum class Status { written, skipped, failed, planned };

  size_t index = 0;
  FrameJob job;
  Status status = Status::written;
  std::string error;
  Report report;
  double seconds = 0;
};

/// Runs a part of a frame's work, and records its time and its failure. Gives whether that was for want of
/// memory.
bool record(FrameResult& result, const std::function<void()>& work);

/// Skips the frame, rehearses it or writes it, as `options` say. Only the last leaves anything to publish.
WrittenFrame attempt(FrameResult& result, RunOptions options, RenderContext& context);

}  // namespace glow
