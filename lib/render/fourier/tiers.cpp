#include "render/fourier/tiers.h"

#include <algorithm>

#include "kernels.h"
#include "plan/axis.h"
#include "render/steps.h"

namespace glow {
namespace {

/// Within a tier, errors stay under 1e-4 of the dimmest light's halo.
constexpr float tier_ratio = 256;
constexpr int most_tiers = 4;
/// A tile with less light than this is not worth a transform.
constexpr float faintest = 1e-5F;

Step sum_of_tiles(Direction direction, Range range, int tile) {
  return make_step(direction, Step::Kind::resample, {0, round_up(range.size(), tile) / tile},
                   [&](int index, std::vector<Tap>& taps) {
                     const Range inputs = overlap(range, Range{0, tile}.moved(range.begin + index * tile));
                     for (int input = inputs.begin; input < inputs.end; ++input) taps.push_back({input, 1});
                   });
}

/// A lit tile counts as being as bright as its brightest neighbour, because that one's halo covers it anyway.
std::vector<float> levels_of(const Plane& sums) {
  const Box& box = sums.box();
  std::vector<float> levels;
  for (int y = 0; y < box.height(); ++y) {
    for (int x = 0; x < box.width(); ++x) {
      float& level = levels.emplace_back(0);
      const Box around = overlap(box, {{x - 1, x + 2}, {y - 1, y + 2}});
      for (int row = around.y.begin; row < around.y.end && sums.row<float>(y)[x] > 0; ++row)
        level =
            std::max(level, std::ranges::max(sums.row<float>(row).subspan(around.x.begin, around.width())));
    }
  }
  return levels;
}

}  // namespace

Tiers::Tiers(const Surface& image, const Box& reach)
    : image_(image), tile_(std::clamp(std::min(reach.width(), reach.height()) / 4, 8, 64)) {
  const std::array steps{sum_of_tiles(Direction::y, image.box().y, tile_),
                         sum_of_tiles(Direction::x, image.box().x, tile_)};
  const Surface sums(box_after(steps, {}), image.channels(), image.device());
  DeviceTables tables;
  run_steps(steps, image, sums, false, tables);
  const RgbPlanes on_host = sums.on_host().planes();

  for (int c = 0; c < image.channels(); ++c) {
    std::vector<float> levels = levels_of(on_host.at(c));
    maps_.at(c) = Plane::filled(0, sums.box());
    const std::span map(maps_.at(c).row<float>(0).data(), levels.size());
    int& count = counts_.at(c);
    for (count = 1; count < most_tiers; ++count) {
      const float lowest = std::ranges::max(levels) / tier_ratio;
      std::ranges::replace_if(levels, [&](float level) { return level >= lowest; }, 0.F);
      if (std::ranges::max(levels) < faintest) break;
      for (size_t i = 0; i < map.size(); ++i) map[i] += levels[i] > 0 ? 1 : 0;
    }
  }
}

Surface Tiers::tier(int channel, int index) const {
  if (count(channel) == 1) return image_.channel(channel);
  const Device& device = image_.device();
  Surface result(image_.box(), 1, device);
  device.run(kernels::tier, {.input = image_.channel(channel).floats(),
                             .tiers = Surface::of(maps_.at(channel), device).floats(),
                             .tile = tile_,
                             .wanted = index,
                             .output = result.floats()});
  return result;
}

}  // namespace glow
