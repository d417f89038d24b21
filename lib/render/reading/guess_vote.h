#pragma once

#include <functional>
#include "render/reading/guesses.h"

namespace glow {

/// Gives one frame's answers, and need not look again at those that are `settled`. Absent for a frame that
/// cannot be read.
using FrameGuesser = std::function<std::optional<Guesses>(size_t frame, const Guesses& settled)>;

/// A movie is slow to go back in.
enum class FrameAccess { random, forwards };

/// Settles the guesses of a sequence or a batch from those of a few of its frames, so that no one frame
/// decides.
Guesses vote_on_guesses(const Guesses& given, size_t frames, const FrameGuesser& guess,
                        FrameAccess access = FrameAccess::random);

}  // namespace glow
