#pragma once

#include "kernels.h"
#include "render/emit.h"

namespace glow {

/// Its own, or else one far enough below the largest float that a weight cannot take it there.
inline double ceiling_of(const Mix& mix) { return mix.ceiling.value_or(3e30); }

inline std::array<View, 3> views_of(const Channels& channels) {
  return {channels[0].exact(), channels[1].exact(), channels[2].exact()};
}

/// Runs `mix` on `light`, in place. `weight` is read only if the mix has one.
inline void apply_mix(const Mix& mix, const Surface& light, const Channels& weight) {
  light.device().run(kernels::mix, {.ceiling = ceiling_of(mix),
                                    .weighted = mix.weight.has_value(),
                                    .weight = views_of(weight),
                                    .weight_offset = mix.weight_offset,
                                    .weight_gain = mix.weight_gain,
                                    .input = light.exact(),
                                    .gain = mix.gain,
                                    .output = light.exact()});
}

}  // namespace glow
