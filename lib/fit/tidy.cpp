#include "fit/tidy.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "fit/moves.h"
#include "look/fields.h"
#include "look/look_file.h"

namespace glow {
namespace {

double to_digits(double value, int digits) { return *to_number(fmt::format("{:.{}g}", value, digits)); }
double to_places(double value, int places) { return *to_number(fmt::format("{:.{}f}", value, places)); }

class Tidier {
 public:
  Tidier(const Trial& found, const Objective& objective, const Held& held)
      : objective_(objective),
        held_(held),
        best_(found),
        found_(objective.shown(found)),
        least_loss_(found.loss),
        leeway_(std::max(0.006, 0.05 * objective.share_of_glow(objective.after() - found_))) {}

  Trial run() {
    if (has_free_weights(best_.look, held_)) tidy_weights();
    if (!held_.contains("tint")) tidy_tint();
    for (const Dial& own : dials()) {
      if (!held_.contains(own.field) && find_field(own.field).why_idle(best_.look.glows[0]).empty())
        tidy_dial(own);
    }
    if (!held_.contains("edge")) attempt([](Look& look) { look.glows[0].edge = Edge::automatic; });
    if (!held_.contains("strength"))
      shorten([](Look& look, int digits) {
        look.glows[0].strength = to_digits(look.glows[0].strength.at(0), digits);
      });
    return best_;
  }

 private:
  double distance(const Trial& trial) const {
    return objective_.share_of_glow(objective_.shown(trial) - found_);
  }

  /// Keeps the change if it does no harm.
  bool attempt(const std::function<void(Look&)>& change) {
    Look look = best_.look;
    change(look);
    if (to_look_file(look) == to_look_file(best_.look)) return true;
    Trial trial = objective_.trial(std::move(look));
    if (trial.loss > least_loss_ && distance(trial) > std::max(leeway_, distance(best_))) return false;
    best_ = std::move(trial);
    return true;
  }

  void shorten(const std::function<void(Look&, int digits)>& round) {
    if (attempt([&](Look& look) { round(look, 2); })) return;
    round(best_.look, 3);
    best_ = objective_.trial(best_.look);
  }

  void tidy_weights() {
    const auto trimmed = [&](double share) {
      return [=, this](Look& look) {
        Ladder ladder = Ladder::of(look);
        ladder.trim(share, held_.contains("size"));
        ladder.put_into(look, true);
      };
    };
    trimmed(0)(best_.look);
    if (!attempt(trimmed(0.04))) attempt(trimmed(0.01));
    if (attempt(to_falloff)) return;
    const auto round = [](Look& look, int places) {
      for (double& weight : get<Gaussians>(look.glows[0].effects).weights) weight = to_places(weight, places);
    };
    shorten(round);
  }

  /// In the place of the weights, by the ratio of all but the first to all but the last.
  static void to_falloff(Look& look) {
    auto& gaussians = get<Gaussians>(look.glows[0].effects);
    const std::vector<double> weights = std::exchange(gaussians.weights, {});
    const double sum = std::reduce(weights.begin(), weights.end());
    const double narrower = sum - weights.back();
    gaussians.falloff = narrower > 0 ? std::min((sum - weights.front()) / narrower, 100.0) : 1;
  }

  void tidy_tint() {
    const auto to_white = [&](Look& look) {
      GlowSettings& glow = look.glows[0];
      if (!held_.contains("strength"))
        glow.strength = glow.strength.at(0) * (glow.tint[0] + glow.tint[1] + glow.tint[2]) / 3;
      glow.tint = white;
    };
    if (attempt(to_white)) return;
    shorten([](Look& look, int digits) {
      const double largest = std::ranges::max(look.glows[0].tint);
      for (double& channel : look.glows[0].tint)
        channel = channel < 0.005 * largest ? 0 : to_digits(channel, digits);
    });
  }

  void tidy_dial(const Dial& own) {
    const auto to_default = [&](Look& look) {
      SourceSettings& source = look.glows[0].source;
      if (own.field == "threshold") return source.threshold.reset();
      if (own.field == "clamp") return source.clamp.reset();
      if (own.field == "recover") return source.recover.reset();
      own.set(look, own.value({}));
    };
    // Only the renderer knows what the defaults of the source come to.
    const bool is_far =
        !is_listed("threshold,knee,recover,clamp", own.field) &&
        std::abs(own.position_of(own.value(best_.look)) - own.position_of(own.value({}))) > 0.15;
    if (is_far || !attempt(to_default))
      shorten([&](Look& look, int digits) { own.set(look, to_digits(own.value(look), digits)); });
  }

  const Objective& objective_;
  const Held& held_;
  Trial best_;
  Samples found_;
  double least_loss_;
  /// How far all the tidying together may move the picture, as a share of the glow.
  double leeway_;
};

}  // namespace

Trial tidied(const Trial& found, const Objective& objective, const Held& held) {
  return Tidier(found, objective, held).run();
}

}  // namespace glow
