#include "fit/other_causes.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "fit/edges.h"
#include "fit/moves.h"

namespace glow {
namespace {

/// What is left of `difference` after the best change that depends on each pixel's `colour` alone: a curve
/// of straight pieces for each channel, plus some of the other two.
Samples without_a_grade(const Samples& difference, const Samples& colour, const Objective& objective) {
  constexpr size_t pieces = 10;
  constexpr double any = 1e4;

  const size_t count = colour.size() / 3;
  std::vector<float> sorted(std::begin(colour), std::end(colour));
  std::ranges::sort(sorted);

  std::vector<Samples> shapes{Samples(1.F, colour.size()), colour.cshift(static_cast<int>(count)),
                              colour.cshift(2 * static_cast<int>(count))};
  for (size_t piece = 0; piece < pieces; ++piece) {
    const Samples above = colour - sorted[piece * sorted.size() / pieces];
    shapes.emplace_back((above + std::abs(above)) / 2.F);
  }
  Samples rest = difference;
  for (size_t c = 0; c < 3; ++c) {
    const std::slice channel(c * count, count, 1);
    std::vector<Unknown> unknowns;
    unknowns.reserve(shapes.size());
    for (const Samples& shape : shapes) unknowns.push_back({shape[channel], 0, -any});
    for (int round = 0; round < 4; ++round)
      rest[channel] -= solve(unknowns, Samples(1.F, count), rest[channel], objective.weights(rest)[channel]);
  }
  return rest;
}

[[noreturn]] void fail_with(const ImagePair& pair, const std::string& cause) {
  fail("{} differs from {} by {}", pair.after_name(), pair.job().beauty, cause);
}

}  // namespace

void check_comparable(const Objective& objective) {
  const ImagePair& pair = objective.pair();
  const Samples change = std::abs(objective.after() - objective.before());
  if (Samples(change - 1e-5F * objective.after()).max() <= 0.1F * pair.code())
    fail_with(pair, "nothing, so there is no glow to fit");
  if (const auto [x, y] = Edges(pair.before()).shift_in(pair.after()); x != 0 || y != 0)
    fail_with(pair, fmt::format("a shift of {},{} pixels, not by a glow alone; line them up first", x, y));
}

void check_is_a_glow(const Trial& best, const Score& score, const Objective& objective, const Held& held) {
  const ImagePair& pair = objective.pair();
  const Samples& after = objective.after();
  const Samples shown = objective.shown(best);
  const auto left_by_grading = [&](const Samples& colour) {
    return objective.share_of_glow(without_a_grade(after - colour, colour, objective));
  };
  const auto fail_as_a_grade = [&](std::string_view besides) {
    fail_with(pair, fmt::format("a grade, such as an exposure or a tone curve, {}; give both the same one{}",
                                besides, pair.code() > 0 ? ", or name it with --view and --exposure" : ""));
  };
  const bool is_rough = score.smooth_error > Score::rough;
  if (is_rough && (score.smooth_glow < 0.3 * score.glow || score.smooth_glow < 0.5 * pair.code()))
    fail_with(pair, "noise, rounding or sharpness alone, so there is no glow to fit");

  if (score.error > 0.3 && Edges(pair.before()).correlation(pair.after()) < 0.2)
    fail_with(pair, "more than a glow: it is another picture");
  const double left = objective.share_of_glow(after - shown);
  const GlowSettings& glow = best.look.glows[0];
  // A glow of no width is a grade.
  const bool has_no_width =
      !get<Taps>(glow.effects).is_on() &&
      get<Gaussians>(glow.effects).size.pixels(pair.height()) * std::max(glow.aspect, 1.0) < 0.4;
  if (const double graded = left_by_grading(objective.before());
      graded < 0.8 && (has_no_width || graded < left + 0.002))
    fail_as_a_grade("more than by any glow");
  if (score.smooth_error > 0.5)
    fail_with(
        pair,
        fmt::format(
            "something that is not a glow of this source: the best look leaves {:.0f}% of the difference",
            100 * score.smooth_error));
  if (is_rough && left_by_grading(shown) < 0.7 * left) fail_as_a_grade("besides any glow");
  if (score.smooth_error < 0.03) return;
  const auto [gain, loss] = LinearModel(best, {}, 1, objective, held).with_exposure();
  if (best.look.space == Space::linear && loss < 0.4 * best.loss && gain > 0 &&
      std::abs(std::log2(gain)) >= 0.05)
    fail_as_a_grade(fmt::format("of about {:+.1f} stops, besides any glow", std::log2(gain)));
}

}  // namespace glow
