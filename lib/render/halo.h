#pragma once

#include "render/frame.h"

// How far a glow shows, beside the room that it has.
namespace glow {

/// The least padding beyond which the glow stays below half of an 8-bit code, once it is shown with
/// `exposure` stops. This renders the glow, always on the CPU so that no device gives another size.
int padding_needed(Reading reading, const Look& look, int frame_number, double exposure,
                   RenderContext& context);

/// Whether `band` shows glow on clear pixels at the border of `frame`, where it will end in a straight line.
bool is_visibly_cut(const ResultBand& band, const Box& frame, Space space);

}  // namespace glow
