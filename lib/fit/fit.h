#pragma once

#include <span>

#include "fit/image_pair.h"
#include "fit/score.h"
#include "look/settings.h"

namespace glow {

struct Fit {
  Look look;
  /// What it makes, as ImagePair compares pictures.
  RgbPlanes picture;
  Score score;
};

/// Throws a usage Error for a look that a fit cannot start from.
void check_can_fit(const Look& look);

/// Finds the look that turns the pair's beauty into its AFTER, and leaves the fields of `held` as they are.
/// Throws an Error that says why if no look does.
Fit fit_look(const ImagePair& pair, std::span<const Setting> held);

}  // namespace glow
