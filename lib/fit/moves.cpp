#include "fit/moves.h"

#include <algorithm>
#include <cmath>

namespace glow {
namespace {

/// In a dial's position.
constexpr double nudge = 0.03;
/// A strength or a channel of the tint that reached 0 could never grow again.
constexpr double least_factor = 1e-3;

std::slice channel_of(const Samples& samples, size_t c) {
  return {c * samples.size() / 3, samples.size() / 3, 1};
}

/// For each sample, how many times as much light its channel has in `now` as in `then`.
Samples growth(const Samples& now, const Samples& then) {
  Samples ratio(now.size());
  for (size_t c = 0; c < 3; ++c) {
    const std::slice channel = channel_of(now, c);
    const float before = std::abs(Samples(then[channel])).sum();
    ratio[channel] = before > 0 ? std::abs(Samples(now[channel])).sum() / before : 1;
  }
  return ratio;
}

/// Unknowns that multiply `glow`, which is the light that the strength gives: one for each channel where the
/// tint is free, else one where the strength is.
std::vector<Unknown> factors_of(const Samples& glow, bool by_channel, bool as_a_whole) {
  if (!by_channel) return std::vector(as_a_whole ? 1 : 0, Unknown{glow, 1, least_factor});
  std::vector factors(3, Unknown{Samples(glow.size()), 1, least_factor});
  for (size_t c = 0; c < 3; ++c) factors[c].effect[channel_of(glow, c)] = glow[channel_of(glow, c)];
  return factors;
}

/// The tint's largest channel becomes 1, unless the strength is held.
void apply_factors(Look& look, std::span<const Unknown> factors, const Held& held) {
  if (factors.empty()) return;
  GlowSettings& glow = look.glows[0];
  double gain = factors[0].value;
  if (factors.size() == 3) {
    for (size_t c = 0; c < 3; ++c) glow.tint[c] = std::min(glow.tint[c] * factors[c].value, largest_gain);
    gain = held.contains("strength") ? 1 : std::max(std::ranges::max(glow.tint), 1e-30);
    const double least = least_factor * std::ranges::max(glow.tint);
    for (double& channel : glow.tint) channel = std::max(channel, least) / gain;
  }
  glow.strength = std::clamp(glow.strength.at(0) * gain, 1e-9, largest_gain);
}

/// With more Gaussians of no strength, from less than a pixel wide to about the picture's height.
Ladder extended(Ladder ladder, int more, int height, const Held& held) {
  const auto has_room = [&] { return ladder.strengths.size() < most_octaves; };
  for (int i = 0;
       i < more && has_room() && !held.contains("size") && ladder.size.pixels(height) < 0.45 * height; ++i) {
    ladder.strengths.push_back(0);
    ladder.size.value *= 2;
  }
  for (int i = 0; i < more && has_room() && ladder.sigma(0).pixels(height) > 0.7; ++i)
    ladder.strengths.insert(ladder.strengths.begin(), 0);
  return ladder;
}

}  // namespace

bool has_free_weights(const Look& look, const Held& held) {
  return !get<Taps>(look.glows[0].effects).is_on() && !held.contains("weights") &&
         !held.contains("falloff") && !held.contains("octaves");
}

std::vector<Trial> scaled_trials(std::span<const Look> looks, const Objective& objective, const Held& held) {
  std::vector<Trial> trials(looks.size());
  objective.for_each(looks.size(), [&](size_t i) {
    Trial& trial = trials[i] = objective.trial(looks[i]);
    auto factors = factors_of(objective.glow_in(trial), !held.contains("tint"), !held.contains("strength"));
    objective.minimise(trial, factors);
    apply_factors(trial.look, factors, held);
  });
  return trials;
}

LinearModel::LinearModel(Trial at, std::vector<Dial> dials, int more_octaves, const Objective& objective,
                         const Held& held)
    : origin_(std::move(at)), dials_(std::move(dials)), objective_(objective), held_(held) {
  Look& look = origin_.look;
  Ladder ladder;
  if (has_free_weights(look, held)) {
    ladder = Ladder::of(look);
    ladder.trim(0.004, held.contains("size"));
    ladder = extended(ladder, more_octaves, objective.pair().height(), held);
    ladder.put_into(look, true);
  }
  octave_effects_.resize(ladder.strengths.size());
  dial_effects_.resize(dials_.size());
  const Samples unlit = origin_.light - objective.glow_in(origin_);
  objective.for_each(dials_.size() + octave_effects_.size(), [&](size_t i) {
    Look changed = look;
    const auto light = [&] { return objective.pair().light_of(changed, objective.points()); };
    if (i < dials_.size()) {
      const Dial& dial = dials_[i];
      const double position = dial.position_of(dial.value(look));
      const double by = position + nudge < dial.position_of(dial.highest) ? nudge : -nudge;
      dial.set(changed, std::exp(position + by) - dial.offset);
      dial_effects_[i] = (light() - origin_.light) / static_cast<float>(by);
    } else {
      const size_t octave = i - dials_.size();
      Ladder{ladder.sigma(octave), {1}}.put_into(changed, true);
      octave_effects_[octave] =
          (light() - unlit) / static_cast<float>(std::max(look.glows[0].strength.at(0), 1e-30));
    }
  });
}

std::vector<Unknown> LinearModel::unknowns_at(const Trial& from, double trust) const {
  const Samples glow = objective_.glow_in(from);
  const bool has_ladder = !octave_effects_.empty();
  std::vector<Unknown> unknowns;
  if (has_ladder) {
    const Ladder ladder = Ladder::of(from.look);
    Samples expected(glow.size());
    for (size_t i = 0; i < octave_effects_.size(); ++i)
      expected += static_cast<float>(ladder.strengths[i]) * octave_effects_[i];
    const Samples scale = growth(glow, expected);
    for (size_t i = 0; i < octave_effects_.size(); ++i)
      unknowns.push_back({scale * octave_effects_[i], ladder.strengths[i]});
  }
  const Samples scale = growth(glow, objective_.glow_in(origin_));
  for (size_t i = 0; const Dial& dial : dials_) {
    const double position = dial.position_of(dial.value(from.look));
    unknowns.push_back(
        {scale * dial_effects_[i++], position,
         std::max(position - trust * dial.reach, std::min(position, dial.position_of(dial.lowest))),
         std::min(position + trust * dial.reach, std::max(position, dial.position_of(dial.highest)))});
  }
  std::vector<Unknown> factors =
      factors_of(glow, !held_.contains("tint"), !has_ladder && !held_.contains("strength"));
  // The strengths do what the three factors together would. One stays, or each could undo the other.
  if (has_ladder && factors.size() == 3 && !held_.contains("strength")) {
    const Tint& tint = from.look.glows[0].tint;
    Unknown& strongest = factors[std::ranges::max_element(tint) - tint.begin()];
    strongest = {Samples(glow.size()), 1, 1};
  }
  std::ranges::move(factors, std::back_inserter(unknowns));
  return unknowns;
}

Trial LinearModel::predict(const Trial& from, double trust) const {
  std::vector<Unknown> unknowns = unknowns_at(from, trust);
  const size_t octaves = octave_effects_.size();
  Trial next = from;
  objective_.minimise(next, unknowns, held_.contains("strength") ? octaves : 0);
  for (size_t i = octaves; const Dial& dial : dials_) dial.set(next.look, dial.value_at(unknowns[i++].value));
  if (octaves > 0) {
    Ladder ladder = Ladder::of(next.look);
    for (size_t i = 0; i < octaves; ++i) ladder.strengths[i] = unknowns[i].value;
    ladder.put_into(next.look, held_.contains("strength"));
  }
  apply_factors(next.look, std::span(unknowns).subspan(octaves + dials_.size()), held_);
  return next;
}

std::pair<double, double> LinearModel::with_exposure() const {
  Trial trial = origin_;
  std::vector<Unknown> unknowns = unknowns_at(trial, 0);
  unknowns.push_back({trial.light - objective_.glow_in(trial), 1});
  objective_.minimise(trial, unknowns);
  return {unknowns.back().value, trial.loss};
}

Trial LinearModel::descend(Trial from, int most_steps) const {
  double trust = 1;
  for (int step = 0; step < most_steps; ++step) {
    const Trial expected = predict(from, trust);
    if (!expected.is_better_than(from, 0.001)) break;
    Trial next = std::move(scaled_trials({&expected.look, 1}, objective_, held_)[0]);
    // The model is believed for less of the way where it has promised too much.
    if (from.loss - next.loss < 0.3 * (from.loss - expected.loss)) trust /= 3;
    if (next.loss < from.loss) from = std::move(next);
  }
  return from;
}

Trial LinearModel::best_of(const Trial& from, std::span<const Look> others, double margin) const {
  constexpr double trust = 0.5;
  std::vector<Trial> trials = scaled_trials(others, objective_, held_);
  trials.push_back(from);
  std::vector<Trial> expected(trials.size());
  objective_.for_each(trials.size(), [&](size_t i) { expected[i] = predict(trials[i], trust); });
  const auto best = std::ranges::min_element(expected, {}, &Trial::loss);

  if (!best->is_better_than(expected.back(), margin)) return from;
  const Trial chosen = descend(trials[best - expected.begin()], 2);
  return chosen.loss < from.loss ? chosen : from;
}

}  // namespace glow
