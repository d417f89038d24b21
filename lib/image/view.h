#pragma once

#include <string>

#include "image/colour_space.h"

namespace glow {

/// How light is shown in an output of integers, as a user asks for it.
struct Viewing {
  std::string view;
  std::string display;
  std::string look;
  /// In stops.
  double exposure = 0;

  /// A display or a look alone means the default view.
  bool has_view() const { return !view.empty() || !display.empty() || !look.empty(); }
  bool changes_anything() const { return has_view() || exposure != 0; }
};

/// A tone mapping, from linear light to a display.
struct DisplayView {
  ColourTransform transform;
  /// The space of what that gives, and the space that the display takes.
  ColourSpace gives;
  ColourSpace display;
};

}  // namespace glow
