#include "plan/gaussians.h"

#include <fmt/format.h>

#include "plan/axis.h"

namespace glow {
namespace {

/// In sigmas. The next wider Gaussian hides where a narrow one is cut off; nothing hides the widest.
constexpr double covered_reach = 4;
constexpr double bare_reach = 5;

/// A level in use, and the blurs of the source there.
struct Rung {
  Level level;
  size_t source = 0;
  std::vector<Path> blurs;
};

std::string label(std::string_view what, Level level) {
  if (level.x == level.y) return fmt::format("{} 1/{}", what, 1 << level.x);
  return fmt::format("{} 1/{} x 1/{}", what, 1 << level.x, 1 << level.y);
}

}  // namespace

Spread spread_by_gaussians(std::vector<Gaussian> gaussians, Edge edge, const Geometry& geometry) {
  const Levels levels(geometry, edge);
  const Gaussian widest = gaussians.back();
  std::erase_if(gaussians, [](const Gaussian& gaussian) { return gaussian.weight == 0; });
  if (gaussians.empty()) gaussians.push_back(widest);

  Spread spread;
  std::vector<Rung> rungs(1);
  for (size_t k = 0; k < gaussians.size(); ++k) {
    const Gaussian& gaussian = gaussians[k];
    const Level level = {levels.x.level_for(gaussian.sigma_x), levels.y.level_for(gaussian.sigma_y)};
    if (k == 0) {
      spread.descent = levels.down({}, level);
      spread.add({label("source", level), levels.box(level)});
      if (level != Level{}) rungs.push_back({level});
    } else if (level != rungs.back().level) {
      const Path path{rungs.back().source, levels.down(rungs.back().level, level)};
      rungs.push_back({level, spread.add({label("source", level), levels.box(level), {path}})});
    }
    const bool covered = k + 1 < gaussians.size() && gaussians[k + 1].weight > gaussian.weight / 2;
    const double reach = covered ? covered_reach : bare_reach;
    rungs.back().blurs.push_back({rungs.back().source,
                                  {levels.y.blur(level.y, gaussian.sigma_y, reach, gaussian.weight),
                                   levels.x.blur(level.x, gaussian.sigma_x, reach, 1)}});
  }

  for (auto rung = rungs.rbegin(); rung != rungs.rend(); ++rung) {
    Stage stage{label("glow", rung->level), levels.box(rung->level), std::move(rung->blurs)};
    if (rung != rungs.rbegin()) {
      // First, because the wait for what a path adds to is hidden better in the longer blurs.
      stage.paths.insert(stage.paths.begin(),
                         {spread.stages.size() - 1, levels.up(std::prev(rung)->level, rung->level)});
    }
    spread.add(std::move(stage));
  }
  return spread;
}

}  // namespace glow
