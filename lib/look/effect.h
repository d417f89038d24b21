#pragma once

// An effect is one way in which a glow spreads its source. Each is a struct in effects/, with:
//
//   describe(fields)   its fields, for the options, look files and the docs
//   traits()           what a caller must know before there is a Plan
//   plan(planner)      its nodes of the Plan; defined in lib/plan/effects
//   reach(planner)     how far from a light it shows; defined there too

#include "base/error.h"
#include "look/values.h"

namespace glow {

class EffectPlanner;

struct EffectTraits {
  /// It looks different once the picture is turned or flipped.
  bool has_direction = false;
  /// It can make colour out of grey light.
  bool has_colour = false;
  /// Its light leaves the frame, unless an edge is chosen.
  bool is_of_the_lens = false;
};

/// In pixels of the frame.
struct Reach {
  double x = 0;
  double y = 0;
};

// The groups of --help that several effects share.
constexpr std::string_view lens_glare = "Lens glare";
constexpr std::string_view rays_and_ghosts = "Rays and ghosts";

}  // namespace glow
