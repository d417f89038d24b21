#pragma once

#include "base/thread_pool.h"
#include "render/reading/pictures.h"

namespace glow {

/// The objects that the source's `id` terms choose in the index pass, with their gains at `frame_number`.
ObjectSet objects_by_index(const GlowPictures& pictures, const SourceSettings& source, int frame_number,
                           const Box& frame, ThreadPool& pool);

}  // namespace glow
