#include "engine/engine.h"

#include <algorithm>
#include <list>
#include <optional>

#include "engine/pyramid.h"
#include "engine/source_strip.h"
#include "engine/steps.h"
#include "kernels.h"

namespace glow {
namespace {

/// A GPU takes a band whole, because each launch and copy has a fixed cost.
std::vector<Range> strips_of(Range rows, const Device& device) {
  return cut(rows, device.is_cpu() ? strip_rows : rows.size());
}

Colour on_host(const std::array<Surface, 3>& colour) {
  return {colour[0].plane(), colour[1].plane(), colour[2].plane()};
}

}  // namespace

struct Engine::State {
  std::shared_ptr<Resident> resident;
  std::list<Pyramid> lights;
  std::optional<Pyramid> alpha;

  Surface glow(const Box& strip) const {
    Surface sum(strip, 3, resident->device());
    std::array<bool, 3> written{};
    for (const Pyramid& pyramid : lights) {
      const Range channels = pyramid.spread().channels;
      pyramid.glow(sum.slice(channels), written.at(channels.begin));
      std::fill_n(written.begin() + channels.begin, channels.size(), true);
    }
    return sum;
  }

  Surface source(std::span<const Emitter> emitters, const Plan& plan, const Box& strip) const {
    const Surface light = source_strip(emitters, plan, strip, *resident);
    return light.empty() ? Surface::zeros(strip, 3, resident->device()) : light;
  }
};

Engine::Engine(const Plan& plan, const Device& device) : Engine(plan, std::make_shared<Resident>(device)) {}

Engine::Engine(const Plan& plan, std::shared_ptr<Resident> resident)
    : plan_(plan), state_(std::make_unique<State>(std::move(resident))) {
  for (const Spread& spread : plan.spreads)
    state_->lights.emplace_back(spread, spread.channels.size(), *state_->resident);
  if (plan.blend == Blend::alpha_add) state_->alpha.emplace(*plan.alpha_spread, 1, *state_->resident);
}

Engine::~Engine() = default;

uint64_t Engine::memory_needed(const Plan& plan) {
  uint64_t bytes = 0;
  for (const Spread& spread : plan.spreads) {
    for (const Stage& stage : std::span(spread.stages).first(spread.stages.size() - 1)) {
      bytes += Surface::bytes_for(stage.box, spread.channels.size() + (plan.alpha_spread ? 1 : 0));
      if (stage.convolution) bytes += Spectra::memory_needed(*stage.convolution, stage.box);
    }
  }
  return bytes;
}

int Engine::band_rows() const { return state_->resident->device().is_cpu() ? strip_rows : 4 * strip_rows; }

Commit Engine::gather(const SourceBand& band) const {
  Resident& resident = *state_->resident;
  std::vector<std::pair<Pyramid*, Surface>> shares;
  for (const Range rows : strips_of(band.rows, resident.device())) {
    const Box strip{plan_.frame.x, rows};
    const Surface source = source_strip(band.emitters, plan_, strip, resident);
    for (Pyramid& pyramid : state_->lights) {
      if (source.empty()) break;
      Surface share = push(pyramid.spread().descent, source, resident);
      if (plan_.colour != identity_matrix)
        share = mixed({share.channel(0), share.channel(1), share.channel(2)}, plan_.colour);
      shares.emplace_back(&pyramid, share.slice(pyramid.spread().channels));
    }
    if (state_->alpha) {
      const Emitter cover{grey(band.alpha)};
      shares.emplace_back(&*state_->alpha, push(state_->alpha->spread().descent,
                                                state_->source({&cover, 1}, {}, strip).channel(0), resident));
    }
  }
  return [shares = std::move(shares)] {
    for (const auto& [pyramid, share] : shares) pyramid->deposit(share);
  };
}

bool Engine::has_light() const { return std::ranges::any_of(state_->lights, &Pyramid::has_light); }

void Engine::spread(ThreadPool& pool, Spectra& spectra, bool keep_stages) {
  for (Pyramid& pyramid : state_->lights) pyramid.build(pool, spectra, keep_stages);
  if (state_->alpha) state_->alpha->build(pool, spectra, false);
}

Colour Engine::source(const SourceBand& band) const {
  return state_->source(band.emitters, plan_, {plan_.frame.x, band.rows}).colour();
}

Colour Engine::glow(const SourceBand& band) const {
  return on_host(
      blend(grey(Plane::zeros(SampleType::float32, {plan_.frame.x, band.rows})), band, Blend::add));
}

Colour Engine::stage(size_t spread, size_t index) const {
  return std::next(state_->lights.begin(), static_cast<ptrdiff_t>(spread))->buffer(index).colour();
}

Colour Engine::composite(const Colour& beauty, const SourceBand& band) const {
  return on_host(blend(beauty, band, plan_.blend));
}

std::array<Surface, 3> Engine::blend(const Colour& beauty, const SourceBand& band, Blend mode) const {
  const Resident& resident = *state_->resident;
  const Device& device = resident.device();
  const bool veiled = !band.veil[0].empty();
  std::array<Surface, 3> result;
  for (size_t c = 0; c < 3; ++c) result[c] = Surface::dense(beauty[c].type(), beauty[c].box(), 1, device);

  for (const Range rows : strips_of(band.rows, device)) {
    const Box strip{plan_.frame.x, rows};
    const Surface glow = state_->glow(strip);
    // The kernel wants buffers of the right size even where it reads none.
    Surface extra = glow;
    if (mode == Blend::conserve) extra = state_->source(band.emitters, plan_, strip);
    if (mode == Blend::alpha_add) state_->alpha->glow(extra = Surface(strip, 1, device), false);
    for (int c = 0; c < 3; ++c) {
      const Surface veil = veiled ? resident.plane(band.veil.at(c).cropped(strip)) : glow;
      device.run(beauty.at(c).type() == SampleType::half ? on_any::composite_half : on_any::composite_float,
                 resident.plane(beauty.at(c).cropped(strip)).bits(), glow.channel(c).floats(),
                 extra.channel(c % extra.channels()).floats(),
                 mode == Blend::conserve ? plan_.drain.at(c) : 1, veil.floats(), veiled,
                 mode == Blend::screen, mode == Blend::conserve, mode == Blend::alpha_add,
                 result.at(c).rows(rows).bits());
    }
  }
  return result;
}

}  // namespace glow
