#pragma once

#include "image/part.h"
#include "io/output_file.h"
#include "movie/movie_plan.h"

namespace glow {

/// For frames that `part` describes, whose planes cover `frame`. `plan` and `file` must outlive it.
std::unique_ptr<FrameEncoder> start_encoder(const MoviePlan& plan, const Part& part, const Box& frame,
                                            OutputFile& file);

}  // namespace glow
