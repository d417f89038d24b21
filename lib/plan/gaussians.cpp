#include "plan/gaussians.h"

#include <fmt/format.h>

#include "plan/axis.h"

namespace glow {
namespace {

/// In sigmas. The next wider Gaussian hides where a narrow one is cut off; nothing hides the widest.
constexpr double covered_reach = 4;
constexpr double bare_reach = 5;

/// The axes are halved independently, for stretched glows and thin images.
struct Level {
  int x = 0;
  int y = 0;
  bool operator==(const Level&) const = default;
};

struct Pyramid {
  Axis x;
  Axis y;

  Level level_for(const Gaussian& gaussian) const {
    return {x.level_for(gaussian.sigma_x), y.level_for(gaussian.sigma_y)};
  }
  Box box(Level level) const { return {x.pixels(level.x), y.pixels(level.y)}; }

  // Vertical steps are the cheaper, so they take the side with more pixels.
  std::vector<Step> down(Level fine, Level coarse) const {
    std::vector<Step> steps;
    for (int level = fine.y; level < coarse.y; ++level) steps.push_back(y.halve(level));
    for (int level = fine.x; level < coarse.x; ++level) steps.push_back(x.halve(level));
    return steps;
  }
  std::vector<Step> up(Level coarse, Level fine) const {
    std::vector<Step> steps;
    for (int level = coarse.x - 1; level >= fine.x; --level) steps.push_back(x.enlarge(level));
    for (int level = coarse.y - 1; level >= fine.y; --level) steps.push_back(y.enlarge(level));
    return steps;
  }
};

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
  const Pyramid pyramid{{Direction::x, geometry.frame.x, geometry.display.x.begin, edge},
                        {Direction::y, geometry.frame.y, geometry.display.y.begin, edge}};
  const Gaussian widest = gaussians.back();
  std::erase_if(gaussians, [](const Gaussian& gaussian) { return gaussian.weight == 0; });
  if (gaussians.empty()) gaussians.push_back(widest);

  Spread spread{.gain = 0};
  std::vector<Rung> rungs(1);
  for (size_t k = 0; k < gaussians.size(); ++k) {
    const Gaussian& gaussian = gaussians[k];
    const Level level = pyramid.level_for(gaussian);
    if (k == 0) {
      spread.descent = pyramid.down({}, level);
      spread.add({label("source", level), pyramid.box(level)});
      if (level != Level{}) rungs.push_back({level});
    } else if (level != rungs.back().level) {
      const Path path{rungs.back().source, pyramid.down(rungs.back().level, level)};
      rungs.push_back({level, spread.add({label("source", level), pyramid.box(level), {path}})});
    }
    const bool covered = k + 1 < gaussians.size() && gaussians[k + 1].weight > gaussian.weight / 2;
    const double reach = covered ? covered_reach : bare_reach;
    rungs.back().blurs.push_back({rungs.back().source,
                                  {pyramid.y.blur(level.y, gaussian.sigma_y, reach, gaussian.weight),
                                   pyramid.x.blur(level.x, gaussian.sigma_x, reach, 1)}});
    spread.gain += gaussian.weight;
  }

  for (auto rung = rungs.rbegin(); rung != rungs.rend(); ++rung) {
    Stage stage{label("glow", rung->level), pyramid.box(rung->level), std::move(rung->blurs)};
    if (rung != rungs.rbegin()) {
      stage.paths.push_back({spread.stages.size() - 1, pyramid.up(std::prev(rung)->level, rung->level)});
    }
    spread.add(std::move(stage));
  }
  return spread;
}

}  // namespace glow
