#include "render/pixels/mattes.h"

#include <bit>
#include <random>

#include "kernels.h"
#include "plan/axis.h"
#include "plan/plan.h"
#include "render/pixels/samples.h"
#include "render/pixels/survey.h"
#include "render/pixels/windows.h"
#include "render/steps.h"

namespace glow {

Plane to_weight(const Plane& mask, const std::optional<Interval>& range) {
  const Device& device = device_of(mask);
  Plane weight = device.plane(SampleType::float32, mask.box());
  if (weight.empty()) return weight;
  const auto [low, high] = range.value_or(Interval{});
  device.run(kernels::weigh, {.mask = bits(to_float(mask)),
                              .scale = 1 / (high - low),
                              .low = low,
                              .ceiling = range ? 1 : 1e30,
                              .weight = floats(weight)});
  return weight;
}

IdTable::IdTable(const std::map<uint32_t, Rgb>& gains) {
  const size_t slots = std::bit_ceil(4 * gains.size() + 4);
  shift_ = 32 - std::countr_zero(slots);
  // Seeded, although the selection is the same whichever multipliers work.
  std::mt19937 random(gains.size());
  do {
    for (uint32_t& multiplier : multipliers_) multiplier = random() | 1;
    keys_.assign(slots, 0);
    values_.assign(slots, {});
  } while (!try_fill(gains));
}

bool IdTable::try_fill(const std::map<uint32_t, Rgb>& gains) {
  const auto slot_of = [&](uint32_t key, size_t which) { return key * multipliers_[which] >> shift_; };
  for (const auto& [id, gain] : gains) {
    uint32_t key = id;
    std::array value{static_cast<float>(gain[0]), static_cast<float>(gain[1]), static_cast<float>(gain[2]),
                     1.F};
    uint32_t slot = slot_of(key, 0);
    for (int evictions = 0; value[3] != 0; ++evictions) {
      if (evictions == 100) return false;
      std::swap(key, keys_[slot]);
      std::swap(value, values_[slot]);
      slot = slot_of(key, slot == slot_of(key, 0) ? 1 : 0);
    }
  }
  return true;
}

Selection IdTable::select(std::span<const Rank> ranks, const Box& window) const {
  const Surface picked = Surface::zeros(window, 4);
  for (const Rank& rank : ranks) {
    const Box box = overlap(window, overlap(rank.ids.box(), rank.coverage.box()));
    if (box.empty() || is_black(rank.coverage)) continue;
    cpu_device().run(kernels::pick, {.ids = bits(rank.ids.cropped(box)),
                                     .coverage = bits(to_float(rank.coverage.cropped(box))),
                                     .keys = list_view(keys_),
                                     .values = {Memory::borrowed(values_.data()),
                                                halide_type_of<float>(),
                                                {{0, 4, 1}, {0, static_cast<int>(values_.size()), 4}}},
                                     .multiplier = multipliers_,
                                     .shift = shift_,
                                     .picked = picked.rows(box.y).columns(box.x).exact()});
  }
  return {picked.plane(3), picked.planes()};
}

Surface unmixed(const RgbPlanes& colour, const Plane& matte, Range rows, Keep keep) {
  constexpr double sigma = 2;
  const Box& around = matte.box();
  const RgbPlanes light =
      each_plane(colour, [&](const Plane& plane) { return framed(to_float(plane), around); });
  const Device& device = device_of(light[0]);
  const Plane coverage = device.fetch(matte);
  const Surface uncovered = Surface::blank(around, 4, device);
  device.run(kernels::background,
             {.colour = bits(light), .matte = floats(coverage), .output = uncovered.exact()});

  const auto blur = [&](Direction direction, Range range) {
    return Axis(direction, range, range.begin, Edge::black).blur(0, sigma, background_reach / sigma, 1)[0];
  };
  const Box window{around.x, overlap(rows, around.y)};
  const Surface background(window, 4, device);
  DeviceTables tables;
  run_steps(std::array{blur(Direction::y, around.y), blur(Direction::x, around.x)}, uncovered, background,
            false, tables);

  Surface objects = Surface::blank(window, 3, device);
  device.run(kernels::unmix, {.colour = bits(light),
                              .matte = floats(coverage),
                              .background = background.exact(),
                              .inverted = keep == Keep::the_rest,
                              .output = objects.exact()});
  return objects;
}

}  // namespace glow
