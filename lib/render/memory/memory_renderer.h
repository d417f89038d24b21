#pragma once

#include "look/fields.h"
#include "look/look_file.h"
#include "render/frame.h"

namespace glow {

/// One frame in a caller's memory. Its images have one size but for the output's padding, and are all on the
/// host or all on one GPU.
struct MemoryJob {
  Pixels beauty;
  std::optional<Pixels> mask;
  /// The first channel is the distance.
  std::optional<Pixels> depth;
  /// As a file for --protect.
  std::optional<Pixels> holdout;
  /// May be the beauty, or overlap either input in any other way.
  Pixels output;
  std::optional<int> frame;
  /// For pixels on the host. Those on a GPU are worked on there.
  DeviceChoice device;
  /// For an output of integers.
  double exposure = 0;
  std::optional<DisplayView> view;
  /// Adds the images that a glow names, such as its kernel. They must last until render() returns.
  std::function<void(const GlowSettings&, const Geometry&, GlowPictures&)> find_images;
};

/// Applies one look to pixels in memory, any number of times and from any number of threads.
class MemoryRenderer {
 public:
  MemoryRenderer(Look look, RenderContext& context)
      : look_(std::move(look)), is_animated_(is_animated(look_)), context_(context) {}

  /// For pixels on a GPU it returns once the kernels are started, and has no warnings about their values.
  Report render(const MemoryJob& job);
  /// The size that the output must have. The job's own is not looked at.
  Box output_size(const MemoryJob& job);

 private:
  void check_inputs(const MemoryJob& job) const;
  Report render_on(const MemoryJob& job, const Device& device, bool may_be_repeated);

  const Look look_;
  const bool is_animated_;
  /// Where it is not animated.
  const std::string look_key_ = look_at_frame(look_, 0);
  RenderContext& context_;
};

}  // namespace glow
