#include "render/pixels/baked_transform.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>

#include "device/devices.h"
#include "device/surface.h"
#include "image/lattice.h"
#include "image/primaries.h"
#include "kernels.h"

namespace glow {
namespace {

using lattice::points;

constexpr int point_count = points * points * points;
constexpr std::array strides{points * points, points, 1};

/// Where a cube is checked. There is one near each face, because a kink often cuts only a corner off.
constexpr std::array<Rgb, 4> probes{{{0.5, 0.5, 0.5}, {0.8, 0.4, 0.15}, {0.15, 0.8, 0.4}, {0.4, 0.15, 0.8}}};
constexpr float cube_tolerance = 0.4F / 255;

RgbPlanes row_of_pixels(size_t count) {
  return each_plane(
      {}, [&](const Plane&) { return Plane(SampleType::float32, {{0, static_cast<int>(count)}, {0, 1}}); });
}

/// The light at `offset` from each of `corners`, for each of `offsets`.
RgbPlanes light_at(std::span<const int> corners, std::span<const Rgb> offsets) {
  const RgbPlanes light = row_of_pixels(corners.size() * offsets.size());
  for (size_t c = 0; c < 3; ++c) {
    float* value = light[c].row<float>(0).data();
    for (const int corner : corners) {
      const int step = corner / strides.at(c) % points;
      for (const Rgb& offset : offsets)
        *value++ =
            (std::exp2(static_cast<float>(step + offset[c]) / lattice::points_a_stop) - 1) * lattice::toe;
    }
  }
  return light;
}

class BakedTransform {
 public:
  explicit BakedTransform(ColourTransform exact) : exact_(std::move(exact)) {
    // The kernel reads this cube for a colour beyond the table.
    bake(std::array{0});
  }

  RgbPlanes operator()(const RgbPlanes& light) {
    if (light[0].empty()) return light;
    const Surface places = locate(light);
    const Plane cubes = places.plane(0);
    std::vector<std::pair<int, int>> unsure = pixels_off_the_table(cubes);
    std::vector<int> unknown;
    for (std::vector<bool> is_listed(point_count); const auto& [x, y] : unsure) {
      const int cube = cubes.row<int>(y)[x];
      if (state_of(cube) != State::unknown || is_listed[cube]) continue;
      is_listed[cube] = true;
      unknown.push_back(cube);
    }
    if (!unknown.empty()) bake(unknown);
    std::erase_if(unsure,
                  [&](auto at) { return state_of(cubes.row<int>(at.second)[at.first]) == State::close; });

    const RgbPlanes shown = interpolate(places);
    if (!unsure.empty()) redo(unsure, light, shown);
    return shown;
  }

 private:
  enum class State : uint8_t { unknown, close, too_far };

  State state_of(int cube) const {
    return cube < 0 ? State::too_far : states_[cube].load(std::memory_order_acquire);
  }

  static Surface locate(const RgbPlanes& light) {
    const Surface places(light[0].box(), 2);
    cpu_device().run(kernels::locate, {.colour = bits(light), .places = integers(places)});
    return places;
  }

  RgbPlanes interpolate(const Surface& places) const {
    const Surface shown(places.box(), 3);
    cpu_device().run(kernels::interpolate,
                     {.places = integers(places),
                      .table = View(table_.memory(), halide_type_of<int>(), {{0, point_count, 1}}),
                      .output = shown.exact()});
    return shown.planes();
  }

  static View integers(const Surface& places) { return places.exact(halide_type_of<int>()); }

  /// By their column in `cubes`, and their row.
  std::vector<std::pair<int, int>> pixels_off_the_table(const Plane& cubes) const {
    std::vector<std::pair<int, int>> pixels;
    for (int y = cubes.box().y.begin; y < cubes.box().y.end; ++y) {
      for (int x = 0; const int cube : cubes.row<const int>(y)) {
        if (state_of(cube) != State::close) pixels.emplace_back(x, y);
        ++x;
      }
    }
    return pixels;
  }

  void fill_corners(std::span<const int> cubes) {
    std::vector<int> missing;
    for (const int cube : cubes) {
      for (int corner = 0; corner < 8; ++corner) {
        const int point = cube + (corner >> 2) * strides[0] + (corner >> 1 & 1) * strides[1] + (corner & 1);
        if (!is_filled_[point]) missing.push_back(point);
        is_filled_[point] = true;
      }
    }
    if (missing.empty()) return;
    const RgbPlanes shown = exact_(light_at(missing, std::array<Rgb, 1>{}));
    for (size_t i = 0; i < missing.size(); ++i) {
      uint32_t word = 0;
      for (size_t c = 0; c < 3; ++c) {
        const float value = std::fmin(std::fmax(shown[c].row<float>(0)[i], 0.F), 1.F);
        word |= std::lround(value * lattice::top_code) << c * lattice::channel_bits;
      }
      table_.row<uint32_t>(0)[missing[i]] = word;
    }
  }

  /// Settles the state of each cube. Two threads may both do so for one, and come to the same answer.
  void bake(std::span<const int> cubes) {
    {
      const std::scoped_lock lock(mutex_);
      fill_corners(cubes);
    }
    const RgbPlanes light = light_at(cubes, probes);
    const RgbPlanes wanted = exact_(light);
    const RgbPlanes got = interpolate(locate(light));
    for (size_t i = 0; i < cubes.size(); ++i) {
      bool is_close = true;
      for (size_t at = i * probes.size(); at < (i + 1) * probes.size(); ++at) {
        for (size_t c = 0; c < 3; ++c)
          is_close =
              is_close && std::abs(got[c].row<float>(0)[at] - wanted[c].row<float>(0)[at]) <= cube_tolerance;
      }
      states_[cubes[i]].store(is_close ? State::close : State::too_far, std::memory_order_release);
    }
  }

  void redo(std::span<const std::pair<int, int>> pixels, const RgbPlanes& light,
            const RgbPlanes& shown) const {
    const RgbPlanes picked = row_of_pixels(pixels.size());
    for (size_t c = 0; c < 3; ++c) {
      for (float* value = picked[c].row<float>(0).data(); const auto& [x, y] : pixels)
        *value++ = light[c].row<float>(y)[x];
    }
    const RgbPlanes right = exact_(picked);
    for (size_t c = 0; c < 3; ++c) {
      for (const float* value = right[c].row<float>(0).data(); const auto& [x, y] : pixels)
        shown[c].row<float>(y)[x] = *value++;
    }
  }

  const ColourTransform exact_;
  /// Most of it is never touched, and so takes no memory.
  const Plane table_{SampleType::uint32, {{0, point_count}, {0, 1}}};
  std::vector<std::atomic<State>> states_ = std::vector<std::atomic<State>>(point_count);
  std::mutex mutex_;
  std::vector<bool> is_filled_ = std::vector<bool>(point_count);
};

}  // namespace

ColourTransform baked(ColourTransform exact) {
  return [table = std::make_shared<BakedTransform>(std::move(exact))](const RgbPlanes& light) {
    return (*table)(light);
  };
}

}  // namespace glow
