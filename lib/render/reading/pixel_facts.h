#pragma once

#include <cstdint>
#include <set>
#include <span>

#include "base/thread_pool.h"
#include "render/reading/guesses.h"
#include "render/reading/pictures.h"

// The readings that depend on pixels. Each stops at the first band that decides it.
namespace glow {

/// A matte is grey everywhere, to a code value, and nowhere much above 1.
MaskIs guess_mask(const Picture& mask, const Box& frame, ThreadPool& pool);

/// Colour under most of the clear pixels makes the alpha a glow map, but only if it `may_be_glow_map`.
AlphaIs guess_alpha(const Picture& picture, bool may_be_glow_map, const Box& frame, ThreadPool& pool);

/// Whether the alpha is 1 everywhere, but for a renderer's rounding.
bool is_opaque(const ChannelRef& alpha, const Box& frame, ThreadPool& pool);

struct IdsFound {
  std::set<uint32_t> wanted;
  /// A sample of the rest, for a message. Complete only as far as the search went.
  std::set<uint32_t> others;
};

/// Which of `wanted` are in any of `channels`, as id_bits() has them.
IdsFound find_ids(std::span<const ChannelRef> channels, const std::set<uint32_t>& wanted, const Box& frame,
                  ThreadPool& pool);

}  // namespace glow
