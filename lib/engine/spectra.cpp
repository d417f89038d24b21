#include "engine/spectra.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "engine/fourier.h"
#include "engine/point_spread.h"
#include "kernels.h"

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
    const Colour kernel = draw(spread, 1 / (static_cast<double>(grid.width) * grid.height), pool);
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
         2 * Surface::bytes_for(spread.box, 3);
}

void Spectra::convolve(const Convolution& convolution, const Surface& input, const Surface& output,
                       ThreadPool& pool) {
  const FourierGrid grid(output.box(), convolution.spread.box, input.device());
  const auto spectra = state_->get(convolution.spread, grid, input.device(), pool);
  for (int c = 0; c < input.channels(); ++c) {
    glow::convolve(input.channel(c), convolution.edge, spectra.at(c), convolution.gain, grid,
                   output.channel(c), pool);
  }
  pool.for_each(input.channels(), [&](size_t c) {
    const Surface light = output.channel(static_cast<int>(c));
    input.device().run(on_any::quieten, light.floats(), light.floats());
  });
}

}  // namespace glow
