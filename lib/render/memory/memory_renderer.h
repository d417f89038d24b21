#pragma once

#include "look/fields.h"
#include "look/look_file.h"
#include "render/context.h"
#include "render/memory/memory_job.h"

namespace glow {

class MemorySources;

/// Applies one look to pixels in memory, any number of times and from any number of threads.
class MemoryRenderer {
 public:
  MemoryRenderer(Look look, RenderContext& context)
      : look_(std::move(look)), is_animated_(is_animated(look_)), context_(context) {}

  const Look& look() const { return look_; }

  /// For pixels on a GPU it returns once the kernels are started, and has no warnings about their values. A
  /// job that is wrong is refused before any of its output is written.
  Report render(const MemoryJob& job) const;
  /// The size that each image of the output must have. The job's own is not looked at.
  Box output_size(const MemoryJob& job) const;

 private:
  void check_inputs(const MemoryJob& job) const;
  void check_output(MemorySources& sources) const;
  /// A batch has one reading, as a sequence does.
  Guesses guesses_for(const MemoryJob& job, const Device& device) const;
  std::shared_ptr<PreparedPlan> plan_for(const MemorySources& image) const;
  bool may_stack(const Reading& reading) const;
  Report render_on(MemoryJob job, const Device& device, bool may_be_repeated) const;

  const Look look_;
  const bool is_animated_;
  /// Where it is not animated.
  const std::string look_key_ = look_at_frame(look_, 0);
  RenderContext& context_;
};

}  // namespace glow
