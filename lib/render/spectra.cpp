#include "render/spectra.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "kernels.h"
#include "render/fourier.h"
#include "render/point_spread.h"
#include "render/steps.h"
#include "render/tiers.h"

namespace glow {

struct Spectra::State {
  struct Entry {
    std::string key;
    /// Keeps its image alive, whose address is in the key.
    PointSpread spread;
    std::array<Surface, 3> channels;
  };

  std::array<Surface, 3> get(const PointSpread& spread, const FourierGrid& grid, const Device& device,
                             ThreadPool& pool) {
    // A look has at most streaks, a kernel and an aperture.
    constexpr size_t most_kept = 3;
    const std::string key =
        fmt::format("{} {}x{} {}", spread.key, grid.width, grid.height, device.info().id());
    const std::scoped_lock lock(mutex);
    if (const auto found = std::ranges::find(entries, key, &Entry::key); found != entries.end())
      return found->channels;

    if (entries.size() == most_kept) entries.pop_front();
    const RgbPlanes kernel = draw(spread, 1 / (static_cast<double>(grid.width) * grid.height), pool);
    std::array<Surface, 3> channels;
    for (size_t c = 0; c < 3; ++c) {
      channels[c] = c > 0 && spread.is_grey ? channels[0]
                                            : spectrum_of(kernel[c], grid.width, grid.height, device, pool);
    }
    ++computed;
    return entries.emplace_back(key, spread, channels).channels;
  }

  std::mutex mutex;
  std::list<Entry> entries;
  size_t computed = 0;
};

Spectra::Spectra() : state_(std::make_unique<State>()) {}
Spectra::~Spectra() = default;

size_t Spectra::computed() const { return state_->computed; }

uint64_t Spectra::memory_needed(const Convolution& convolution, const Box& output) {
  const PointSpread& spread = convolution.spread;
  return FourierGrid(output, spread.box, cpu_device()).bytes() * (spread.is_grey ? 2 : 4) +
         2 * Surface::bytes_for(spread.box, 3) + Surface::bytes_for(output, 2);
}

void Spectra::convolve(const Convolution& convolution, const Surface& input, const Surface& output,
                       ThreadPool& pool) {
  const FourierGrid grid(output.box(), convolution.spread.box, input.device());
  const auto spectra = state_->get(convolution.spread, grid, input.device(), pool);
  const Device& device = input.device();
  const Tiers tiers(input, convolution.spread.box);
  const auto fade_noise = [&](const Surface& light) {
    device.run(kernels::fade_noise, {.input = light.floats(), .light = light.floats()});
  };
  const auto convolve_tier = [&](int c, int tier, const Surface& result) {
    glow::convolve(tiers.tier(c, tier), convolution.edge, spectra.at(c), convolution.gain, grid, result,
                   pool);
  };
  for (int c = 0; c < input.channels(); ++c) convolve_tier(c, 0, output.channel(c));
  pool.for_each(input.channels(), [&](size_t c) { fade_noise(output.channel(static_cast<int>(c))); });

  Resident resident(device);
  for (int c = 0; c < input.channels(); ++c) {
    for (int tier = 1; tier < tiers.count(c); ++tier) {
      const Surface dimmer = Surface::blank(output.box(), 1, device);
      convolve_tier(c, tier, dimmer);
      fade_noise(dimmer);
      pull({}, dimmer, output.channel(c), true, resident);
    }
  }
}

}  // namespace glow
