#include "engine/engine.h"

#include <algorithm>
#include <optional>

#include "engine/pyramid.h"
#include "engine/source_strip.h"
#include "engine/steps.h"
#include "engine/survey.h"
#include "kernels.h"

namespace glow {

struct Engine::State {
  Pyramid light;
  std::optional<Pyramid> alpha;
  bool has_light = false;
};

Engine::Engine(const Plan& plan) : plan_(plan), state_(std::make_unique<State>(Pyramid(plan.spread, 3))) {
  if (plan.blend == Blend::alpha_add) state_->alpha.emplace(plan.spread, 1);
}

Engine::~Engine() = default;

uint64_t Engine::memory_needed(const Plan& plan) {
  uint64_t bytes = 0;
  for (size_t i = 0; i + 1 < plan.spread.stages.size(); ++i) {
    bytes += Surface::bytes_for(plan.spread.stages[i].box, plan.blend == Blend::alpha_add ? 4 : 3);
  }
  return bytes;
}

Commit Engine::gather(const SourceBand& band) const {
  std::vector<Surface> light;
  std::vector<Surface> alpha;
  bool has_light = false;
  for (const Range rows : cut(band.rows, strip_rows)) {
    const Box strip{plan_.frame.x, rows};
    if (const Surface source = source_strip(band.emitters, plan_, strip); !source.empty()) {
      const Surface share = push(plan_.spread.descent, source);
      has_light = has_light || !is_black(share.colour());
      light.push_back(mixed(share.colour(), plan_.colour));
    }
    if (state_->alpha) {
      const Surface cover = Surface::zeros(strip, 1);
      cover.plane(0).paste(band.alpha);
      alpha.push_back(push(plan_.spread.descent, cover));
    }
  }
  return [state = state_.get(), light = std::move(light), alpha = std::move(alpha), has_light] {
    for (const Surface& share : light) state->light.deposit(share);
    for (const Surface& share : alpha) state->alpha->deposit(share);
    state->has_light = state->has_light || has_light;
  };
}

void Engine::spread(ThreadPool& pool, bool keep_stages) {
  state_->light.build(pool, keep_stages);
  if (state_->alpha) state_->alpha->build(pool, false);
}

bool Engine::has_light() const { return state_->has_light; }

Colour Engine::source(const SourceBand& band) const {
  const Box box{plan_.frame.x, band.rows};
  const Surface source = source_strip(band.emitters, plan_, box);
  return (source.empty() ? Surface::zeros(box, 3) : source).colour();
}

Colour Engine::glow(Range rows) const {
  const Box box{plan_.frame.x, rows};
  const Colour black = grey(Plane::zeros(SampleType::float32, box));
  return blend(black, {rows}, Blend::add);
}

Colour Engine::stage(size_t index) const {
  return state_->light.strip(index, plan_.spread.stages[index].box.y).colour();
}

Colour Engine::composite(const Colour& beauty, const SourceBand& band) const {
  return blend(beauty, band, plan_.blend);
}

Colour Engine::blend(const Colour& beauty, const SourceBand& band, Blend mode) const {
  Colour result = each_plane(beauty, [](const Plane& plane) { return Plane(plane.type(), plane.box()); });
  const size_t last = plan_.spread.stages.size() - 1;
  for (const Range rows : cut(beauty[0].box().y, strip_rows)) {
    const Colour glow = state_->light.strip(last, rows).colour();
    Colour extra = glow;
    if (mode == Blend::conserve) extra = source({rows, band.emitters});
    if (mode == Blend::alpha_add) extra = grey(state_->alpha->strip(last, rows).plane(0));
    for (size_t c = 0; c < 3; ++c) {
      const double extra_gain =
          mode == Blend::conserve ? plan_.drain[c] : 1 / std::max(plan_.spread.gain, 1e-30);
      const Box strip = glow[c].box();
      run(beauty[c].type() == SampleType::half ? glow_composite_half : glow_composite_float,
          bits(beauty[c].cropped(strip)), floats(glow[c]), floats(extra[c]), static_cast<float>(extra_gain),
          mode == Blend::screen, mode == Blend::conserve, mode == Blend::alpha_add,
          bits(result[c].cropped(strip)));
    }
  }
  return result;
}

}  // namespace glow
