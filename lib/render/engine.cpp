#include "render/engine.h"

#include <algorithm>
#include <list>
#include <optional>

#include "kernels.h"
#include "render/pyramid.h"
#include "render/samples.h"
#include "render/source_strip.h"
#include "render/steps.h"

namespace glow {
namespace {

/// A GPU takes a band whole, because each launch and copy has a fixed cost.
std::vector<Range> strips_of(Range rows, const Device& device) {
  return cut(rows, device.is_cpu() ? strip_rows : rows.size());
}

}  // namespace

struct Engine::State {
  std::shared_ptr<Resident> resident;
  std::list<Pyramid> lights;
  std::optional<Pyramid> alpha;

  /// The compositor runs this on the way in, so that the glow need never be stored at full height.
  const FilterBank* last_filter = nullptr;
  FilterBank unchanged;

  /// Before the last filter.
  Surface glow(const Box& strip) const {
    if (last_filter != &unchanged) return lights.front().before_last_filter(strip);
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
  if (state_->lights.size() == 1) state_->last_filter = state_->lights.front().last_filter();
  if (state_->last_filter) return;
  state_->unchanged =
      make_bank(plan.frame.y, BankLayout::tight, [](int row, auto& taps) { taps.push_back({row, 1}); });
  state_->last_filter = &state_->unchanged;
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

int Engine::band_rows(const Device& device) { return device.is_cpu() ? strip_rows : 4 * strip_rows; }

Commit Engine::gather(const SourceBand& band) const {
  Resident& resident = *state_->resident;
  std::vector<std::pair<Pyramid*, Surface>> shares;
  for (const Range rows : strips_of(band.rows, resident.device())) {
    const Box strip{plan_.frame.x, rows};
    const Surface source = source_strip(band.emitters, plan_, strip, resident);
    for (Pyramid& pyramid : state_->lights) {
      if (source.empty()) break;
      Surface share = push(pyramid.spread().descent, source, resident);
      if (plan_.colour != identity_matrix) share = mixed({share, share, share}, plan_.colour);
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

RgbPlanes Engine::source(const SourceBand& band) const {
  return state_->source(band.emitters, plan_, {plan_.frame.x, band.rows}).on_host().planes();
}

RgbPlanes Engine::glow(const SourceBand& band) const {
  return blend(grey(Plane::zeros(SampleType::float32, {plan_.frame.x, band.rows})), band, Blend::add)
      .on_host()
      .planes();
}

RgbPlanes Engine::stage(size_t spread, size_t index) const {
  return std::next(state_->lights.begin(), static_cast<ptrdiff_t>(spread))->buffer(index).on_host().planes();
}

RgbPlanes Engine::composite(const RgbPlanes& beauty, const SourceBand& band) const {
  return blend(of_one_type(beauty), band, plan_.blend).on_host().planes();
}

Surface Engine::blend(const RgbPlanes& beauty, const SourceBand& band, Blend mode) const {
  Resident& resident = *state_->resident;
  const Device& device = resident.device();
  auto [first, weights] = resident.tables(*state_->last_filter, true);
  const bool veiled = !band.veil[0].empty();
  Surface result = Surface::dense(beauty[0].type(), beauty[0].box(), 3, device);

  for (const Range rows : strips_of(band.rows, device)) {
    const Box strip{plan_.frame.x, rows};
    const Surface glow = state_->glow(strip);
    // The kernel wants buffers of the right size even where it reads none.
    const Surface unread = glow.repeated(rows);
    Surface extra = unread;
    if (mode == Blend::conserve) extra = state_->source(band.emitters, plan_, strip);
    if (mode == Blend::alpha_add) state_->alpha->glow(extra = Surface(strip, 1, device), false);
    const auto base = resident.colour(beauty, strip);
    const auto veil = veiled ? resident.colour(band.veil, strip) : std::array{unread, unread, unread};
    const Surface unprotected =
        veiled && mode == Blend::conserve ? resident.colour(grey(band.unprotected), strip)[0] : veil[0];
    device.run(result.type() == SampleType::half ? kernels::composite_half : kernels::composite_float,
               {.beauty = {base[0].bits(), base[1].bits(), base[2].bits()},
                .glow = glow.exact(),
                .first = first,
                .weights = weights,
                .extra = extra.exact(),
                .drain = plan_.drain,
                .veil = {veil[0].floats(), veil[1].floats(), veil[2].floats()},
                .unprotected = unprotected.floats(),
                .veiled = veiled,
                .screen = mode == Blend::screen,
                .conserve = mode == Blend::conserve,
                .alpha_add = mode == Blend::alpha_add,
                .result = result.rows(rows).all_bits()});
  }
  return result;
}

}  // namespace glow
