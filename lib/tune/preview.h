#pragma once

#include <optional>
#include <string>

#include "render/context.h"
#include "shot/frame_job.h"

namespace glow {

/// The room on a screen, in its own pixels.
struct Viewport {
  int width = 1;
  int height = 1;
  /// Where the middle of the screen is, in shares of the picture, at 100%. Absent for the whole picture.
  std::optional<std::pair<double, double>> centre;
};

/// What a screen shows of a frame. At 100% those are the pixels that an 8-bit sRGB PNG would get.
struct Preview {
  Box whole;
  /// The part that is shown, and the size to which that was shrunk.
  Box window;
  Box size;
  /// With straight alpha.
  std::string rgba;
  Report report;
};

/// Runs the job, with a screen in the place of its outputs.
Preview preview(FrameJob job, const Viewport& viewport, RenderContext& context);

}  // namespace glow
