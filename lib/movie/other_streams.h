#pragma once
// The sound, subtitles and tags that go from a movie to its output without passing through glowtool.

#include "movie/movie_plan.h"
#include "movie/process.h"

namespace glow {

/// For the encoder: the source as a second input, and what is taken from it.
Arguments source_options(const MoviePlan& plan);

/// What becomes of the source's streams other than its pictures, where they are not simply kept.
std::vector<std::string> changes_to_streams(const MoviePlan& plan);

}  // namespace glow
