#pragma once

// The shape of the table that a slow colour transform is baked into. The kernels share it.
namespace glow::lattice {

/// Along each of red, green and blue. Point i is at the light (2^(i / points_a_stop) − 1) × toe.
constexpr int points = 128;
constexpr float points_a_stop = 6;
constexpr float toe = 0x1p-11F;

/// A point's colour is one word, with this many bits for each channel from the lowest up.
constexpr int channel_bits = 10;
constexpr int top_code = (1 << channel_bits) - 1;

}  // namespace glow::lattice
