#pragma once

#include "base/stopwatch.h"
#include "console.h"
#include "sequence/run_sequence.h"

namespace glow::app {

enum class ProgressStyle { automatic, bar, lines, none, deadline, tractor, openjd };

/// Tells a person or a scheduler how far a sequence has come.
class Progress {
 public:
  /// Schedulers' lines go to standard output unless `output_is_taken`.
  Progress(ProgressStyle style, const Sequence& sequence, Console& console, bool output_is_taken);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void advance(const FrameResult& result);

 private:
  void draw_bar();
  void tell_scheduler(int percent);

  ProgressStyle style_;
  Console& console_;
  bool output_is_taken_;
  size_t total_;
  size_t ended_ = 0;
  /// Skipped frames take no time, and would make the estimate a hopeful one.
  size_t worked_ = 0;
  int percent_ = -1;
  Stopwatch clock_;
  double seconds_ = 0;
};

}  // namespace glow::app
