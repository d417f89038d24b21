#pragma once

#include "fit/fit.h"
#include "io/output_file.h"

namespace glow {

/// Draws the target, the match, their difference and the halo's profile, as an image in any format. Leaves
/// `file` to be closed and published.
void draw_fit_report(OutputFile& file, const Fit& fit, const ImagePair& pair, RenderContext& context);

}  // namespace glow
