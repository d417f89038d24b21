#include "render/fourier/spectra.h"

#include "kernels.h"
#include "render/fourier/fourier.h"
#include "render/fourier/point_spread.h"
#include "render/fourier/tiers.h"
#include "render/steps.h"

namespace glow {
namespace {

KernelSpectra spectra_of(const PointSpread& spread, const FourierGrid& grid, const Device& device,
                         ThreadPool& pool) {
  const RgbPlanes kernel = draw(spread, 1 / (static_cast<double>(grid.width) * grid.height), pool);
  KernelSpectra spectra{spread};
  for (size_t c = 0; c < 3; ++c)
    spectra.channels[c] = c > 0 && spread.is_grey
                              ? spectra.channels[0]
                              : spectrum_of(kernel[c], grid.width, grid.height, device, pool);
  return spectra;
}

void fade_noise(const Surface& light) {
  light.device().run(kernels::fade_noise, {.input = light.floats(), .light = light.floats()});
}

}  // namespace

uint64_t memory_needed(const Convolve& convolution, const Box& output) {
  const PointSpread& spread = convolution.spread;
  return FourierGrid(output, spread.box, cpu_device()).bytes() * (spread.is_grey ? 2 : 4) +
         2 * Surface::bytes_for(spread.box, 3) + Surface::bytes_for(output, 2);
}

void convolve(const Convolve& convolution, const Surface& input, const Surface& output,
              Cache<KernelSpectra>& kept, size_t room, ThreadPool& pool) {
  const Device& device = input.device();
  const PointSpread& spread = convolution.spread;
  const FourierGrid grid(output.box(), spread.box, device);
  const KernelSpectra spectra =
      kept.get(fmt::format("{} {}x{} {}", spread.key, grid.width, grid.height, device.info().id()), room,
               [&] { return spectra_of(spread, grid, device, pool); });
  const Tiers tiers(input, spread.box);
  const auto convolve_tier = [&](int c, int tier, const Surface& result) {
    convolve(tiers.tier(c, tier), convolution.edge, spectra.channels.at(c), convolution.gain, grid, result,
             pool);
  };
  for (int c = 0; c < input.channels(); ++c) convolve_tier(c, 0, output.channel(c));
  pool.for_each(input.channels(), [&](size_t c) { fade_noise(output.channel(static_cast<int>(c))); });

  DeviceTables tables;
  for (int c = 0; c < input.channels(); ++c) {
    for (int tier = 1; tier < tiers.count(c); ++tier) {
      const Surface dimmer = Surface::blank(output.box(), 1, device);
      convolve_tier(c, tier, dimmer);
      fade_noise(dimmer);
      run_steps({}, dimmer, output.channel(c), true, tables);
    }
  }
}

}  // namespace glow
