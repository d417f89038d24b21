#pragma once

#include "look/look_file.h"
#include "plan/make_plan.h"

namespace test {

/// The plan of a look file. Input 0 is the beauty and 1 is a light, which is each glow's source above its
/// threshold. 2 is the light's alpha, 3 the dirt and 4 the holdout.
inline glow::Plan plan_of(const std::string& toml, const glow::Box& frame = {{0, 1920}, {0, 1080}},
                          bool has_holdout = false) {
  const glow::Look look = glow::parse_look_file("version = 2\n" + toml, "test").look;
  glow::Wiring wiring{.input_count = 5};
  if (has_holdout) wiring.holdout = 4;
  for (const glow::GlowSettings& own : look.glows) {
    wiring.glows.push_back(
        {.terms = {{.colour = 1, .threshold = own.source.threshold.value_or(0)}}, .alpha = 2});
    if (!own.dirt.empty()) wiring.glows.back().dirt = 3;
  }
  return make_plan(look, {frame, frame}, wiring);
}

}  // namespace test
