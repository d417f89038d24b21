#include "fit/fit.h"

#include "base/error.h"
#include "fit/other_causes.h"
#include "fit/search.h"
#include "fit/tidy.h"

namespace glow {

void check_can_fit(const Look& look) {
  if (look.glows.size() > 1)
    fail_usage("--look: fit finds one glow, and this look has {}", look.glows.size());
  if (is_animated(look)) fail_usage("fit compares one pair of pictures, so its look cannot be animated");
  if (look.pad.is_automatic) fail_usage("--pad: fit needs the number of pixels that AFTER has on each side");
}

Fit fit_look(const ImagePair& pair, std::span<const Setting> held) {
  Held names;
  for (const Setting& setting : held) names.emplace(setting.field->name);
  const Objective objective(pair);
  check_comparable(objective);
  const Trial best = tidied(search(objective, names), objective, names);
  Fit fit{best.look, pair.picture_of(best.look)};
  fit.score = score_of(fit.picture, pair);
  check_is_a_glow(best, fit.score, objective, names);
  return fit;
}

}  // namespace glow
