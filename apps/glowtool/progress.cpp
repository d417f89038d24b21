#include "progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>

namespace glow::app {
namespace {

ProgressStyle settled(ProgressStyle style, const Sequence& sequence, const Console& console) {
  if (style != ProgressStyle::automatic) return style;
  if (console.quiet || sequence.is_still()) return ProgressStyle::none;
  return isatty(STDERR_FILENO) ? ProgressStyle::bar : ProgressStyle::lines;
}

}  // namespace

Progress::Progress(ProgressStyle style, const Sequence& sequence, Console& console, bool output_is_taken)
    : style_(settled(style, sequence, console)),
      console_(console),
      output_is_taken_(output_is_taken),
      total_(sequence.size()) {
  if (style_ == ProgressStyle::bar) draw_bar();
  tell_scheduler(total_ == 0 ? 100 : 0);
}

Progress::~Progress() {
  if (style_ == ProgressStyle::bar) console_.status("");
}

void Progress::advance(const FrameResult& result) {
  ++ended_;
  if (result.status != FrameResult::Status::skipped) ++worked_;
  seconds_ += clock_.lap();
  if (style_ == ProgressStyle::bar) draw_bar();
  if (style_ == ProgressStyle::lines && result.status != FrameResult::Status::failed) {
    console_.note(fmt::format("[{}/{}] {} {}", ended_, total_,
                              result.status == FrameResult::Status::written ? "wrote" : "skipped",
                              result.job.files_written()[0]));
  }
  tell_scheduler(static_cast<int>(100 * ended_ / total_));
}

void Progress::draw_bar() {
  constexpr size_t width = 30;
  std::string line =
      fmt::format("[{:<{}}] {}/{}", std::string(width * ended_ / std::max<size_t>(total_, 1), '#'), width,
                  ended_, total_);
  if (worked_ > 0) {
    const double rate = static_cast<double>(worked_) / seconds_;
    const auto left = std::lround(static_cast<double>(total_ - ended_) / rate);
    line += fmt::format("  {:.1f} frames/s  {}:{:02} left", rate, left / 60, left % 60);
  }
  console_.status(line);
}

void Progress::tell_scheduler(int percent) {
  if (std::exchange(percent_, percent) == percent) return;
  std::string line;
  if (style_ == ProgressStyle::deadline) line = fmt::format("Progress: {}%\n", percent);
  if (style_ == ProgressStyle::tractor) line = fmt::format("TR_PROGRESS {}%\n", percent);
  if (style_ == ProgressStyle::openjd) line = fmt::format("openjd_progress: {}\n", percent);
  send(output_is_taken_ ? STDERR_FILENO : STDOUT_FILENO, line);
}

}  // namespace glow::app
