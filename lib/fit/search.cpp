#include "fit/search.h"

#include <algorithm>

#include "base/text.h"
#include "fit/moves.h"
#include "look/fields.h"

namespace glow {
namespace {

class Search {
 public:
  Search(const Objective& objective, const Held& held)
      : objective_(objective), pair_(objective.pair()), held_(held) {}

  Trial run() const {
    Look start = pair_.job().look;
    // The two spaces give every other field another meaning, so each is roughed out on its own.
    std::vector drafts{rough(start)};
    if (pair_.beauties().size() > 1 && !held_.contains("space")) {
      start.space = start.space == Space::linear ? Space::stored : Space::linear;
      drafts.push_back(rough(start));
    }
    const double least = std::ranges::min(drafts, {}, &Trial::loss).loss;
    std::erase_if(drafts, [&](const Trial& draft) { return draft.loss > 2 * least; });
    for (Trial& draft : drafts) draft = refined(draft);
    return std::ranges::min(drafts, {}, &Trial::loss);
  }

 private:
  Trial refined(Trial best) const {
    constexpr int most_rounds = 5;
    bool has_chosen = false;
    for (int round = 0; round < most_rounds; ++round) {
      const LinearModel model(best, free_dials(best.look), 1, objective_, held_);
      Trial next = model.descend(model.origin(), 4);
      // Until another choice is made, the others need not be tried again.
      if (!has_chosen) {
        const double loss = next.loss;
        next = model.best_of(next, choices(next.look), 0.005);
        has_chosen = next.loss == loss && round > 0;
      }
      const bool has_moved =
          objective_.share_of_glow(objective_.shown(next) - objective_.shown(best)) > 0.004;
      const bool has_gained = next.is_better_than(best, 0.015);
      best = std::move(next);

      if (!has_moved || !has_gained) break;
    }
    return best;
  }

  bool is_free(const Look& look, std::string_view field) const {
    return !held_.contains(field) && find_field(field).why_idle(look.glows[0]).empty();
  }

  std::vector<Dial> free_dials(const Look& look) const {
    std::vector<Dial> free;
    for (const Dial& own : dials()) {
      if (own.field == "knee" && dial("threshold").value(look) == 0) continue;
      if (own.field == "recover" && (own.value(look) <= 1 || !pair_.can_recover(look))) continue;
      if (own.field == "clamp" && !look.glows[0].source.clamp) continue;
      if (is_free(look, own.field)) free.push_back(own);
    }
    return free;
  }

  /// Adds the look with each other of `values`, which have commas between them, unless the field is held.
  void vary(std::vector<Look>& looks, const Look& look, std::string_view field,
            std::string_view values) const {
    for (const std::string_view value : split(values, ',')) {
      if (is_free(look, field) && value != find_field(field).get(look, 0))
        looks.push_back(with(look, field, std::string(value)));
    }
  }

  /// The looks that no small step leads to.
  std::vector<Look> choices(const Look& look) const {
    std::vector<Look> looks;
    vary(looks, look, "blend", "add,screen,conserve");
    vary(looks, look, "edge", "mirror,clamp,black,wrap");
    // A hard threshold passes about as much as a soft one that is higher.
    if (const double threshold = dial("threshold").value(look); threshold > 0 && is_free(look, "threshold")) {
      for (const double share : {0.3, 0.7})
        vary(looks, with(look, "threshold", to_text(threshold * (1 - share * dial("knee").value(look)))),
             "knee", "0");
    }
    // Many blooms hold their brightest lights back, so that fireflies do not flicker.
    if (pair_.has_highlights() && !look.glows[0].source.clamp) vary(looks, look, "clamp", "4,30,200");
    if (pair_.can_recover(look)) vary(looks, look, "recover", dial("recover").value(look) > 1 ? "0" : "10");
    return looks;
  }

  Trial best_among(std::span<const Look> looks) const {
    return std::ranges::min(scaled_trials(looks, objective_, held_), {}, &Trial::loss);
  }

  Trial rough(Look look) const {
    GlowSettings& glow = look.glows[0];
    // What the files would otherwise decide is stated, so that it has a value to be moved from.
    if (!held_.contains("recover")) glow.source.recover = 0;
    if (!held_.contains("threshold")) glow.source.threshold = glow.source.threshold.value_or(0);
    if (!held_.contains("strength") && glow.strength.at(0) == 0) glow.strength = GlowSettings{}.strength;
    const bool has_ladder = has_free_weights(look, held_);
    if (auto& gaussians = get<Gaussians>(glow.effects); has_ladder && gaussians.weights.empty())
      gaussians.weights.assign(gaussians.octaves, 1);

    const std::string_view thresholds = pair_.has_highlights() ? "0.3,1,3,10" : "0.25,0.5,0.8";
    std::vector firsts{look};
    vary(firsts, look, "threshold", thresholds);
    if (const Look usual = held_.contains("threshold") ? look : with(look, "threshold", "0.5");
        pair_.can_recover(usual))
      vary(firsts, usual, "recover", "50");
    Trial best = best_among(firsts);
    if (!has_ladder) {
      firsts = {best.look};
      vary(firsts, best.look, "size", "1%,3%,6%,12%,30%");
      best = best_among(firsts);
    }
    const LinearModel model(best, {}, most_octaves, objective_, held_);
    best = model.descend(model.origin(), 1);
    std::vector<Look> others;
    vary(others, best.look, "blend", "screen,conserve");
    vary(others, best.look, "threshold", fmt::format("0,{}", thresholds));
    if (pair_.can_recover(best.look)) vary(others, best.look, "recover", "0,50");
    // Until the dials have settled, a small gain may only be making up for one of them.
    return model.best_of(best, others, 0.15);
  }

  const Objective& objective_;
  const ImagePair& pair_;
  const Held& held_;
};

}  // namespace

Trial search(const Objective& objective, const Held& held) { return Search(objective, held).run(); }

}  // namespace glow
