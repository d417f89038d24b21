#pragma once

// Makes the Plan's sources.

#include "device/surface.h"
#include "plan/plan.h"
#include "render/inputs.h"

namespace glow {

/// Red, green and blue as kernels take them. Each is its channel alone, or all three.
using Channels = std::array<Surface, 3>;

/// `window` of `colour` on `device`. A plane that stands for several channels crosses the bus once.
Channels on_device(const RgbPlanes& colour, const Box& window, const Device& device);

/// The pixels of one term of a source, over some rows.
struct Emitter {
  /// Half or float, and all of one type.
  RgbPlanes colour;
  /// Finite floats, or empty.
  RgbPlanes weight;
  Rgb gain{1, 1, 1};
  Grade grade;
  double threshold = 0;
  double knee = 0;
  /// Is read in the place of `colour`, which then gives only the type and the window.
  std::optional<Pixels> interleaved;
};

/// Reads the terms of `source` for `rows`, leaving out those that are plainly black. `band` holds those rows
/// and the plan's margin.
std::vector<Emitter> read_emitters(const Emit& source, const Plan& plan, const InputList& inputs, Band& band,
                                   Range rows);

/// Whether a strip is made at its whole width, or may leave out black tiles at either end.
enum class Extent { whole, lit };

/// The sum of the emitters over `strip`, as floats. May be empty where that is black.
Surface emit(std::span<const Emitter> emitters, Box strip, const Device& device,
             Extent extent = Extent::whole);
/// The same, graded and clamped as `source` says.
Surface emit(const Emit& source, std::span<const Emitter> emitters, const Box& strip, const Device& device,
             Extent extent);

}  // namespace glow
