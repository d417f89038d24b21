#include "fit/dials.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "look/settings.h"

namespace glow {

std::span<const Dial> dials() {
  static constexpr auto all = std::to_array<Dial>({
      // field, lowest, highest, offset, reach, neutral, slack
      {"size", 0.001, 1000, 0, 0.35, 12, 0},
      {"falloff", 0.01, 100, 0, 0.5, 1, 0},
      {"aspect", 0.02, 50, 0, 0.8, 1, 0.01},
      {"threshold", 0, 1e6, 0.1, 0.7, 0, 0.03},
      {"knee", 0, 1, 1, 0.25, 0.5, 0.01},
      {"recover", 0, 1e4, 0, 1, 0, 0},
      {"clamp", 0.01, 1e6, 0, 0.7, 0, 0},
      {"saturation", 0, 4, 1, 0.3, 1, 0.002},
      {"dispersion", 0, 4, 1, 0.3, 0, 0.015},
  });
  return all;
}

const Dial& dial(std::string_view field) { return *std::ranges::find(dials(), field, &Dial::field); }

double Dial::value(const Look& look) const {
  if (field == "size") return get<Gaussians>(look.glows[0].effects).size.value;
  return to_number(find_field(field).get(look, 0)).value_or(neutral);
}

void Dial::set(Look& look, double value) const {
  if (field == "size") {
    get<Gaussians>(look.glows[0].effects).size.value = value;
  } else {
    find_field(field).set(look, 0, to_text(value));
  }
}

double Dial::position_of(double value) const { return std::log(value + offset); }

double Dial::value_at(double position) const {
  if (std::abs(position - position_of(neutral)) < slack) return neutral;
  return std::clamp(std::exp(position) - offset, lowest, highest);
}

Look with(Look look, std::string_view field, const std::string& text) {
  return with_settings(std::move(look), std::array{Setting{&find_field(field), text, std::string(field)}});
}

Ladder Ladder::of(const Look& look) {
  const GlowSettings& glow = look.glows[0];
  const auto& gaussians = get<Gaussians>(glow.effects);
  Ladder ladder{gaussians.size, gaussians.weights};
  const double sum = std::reduce(ladder.strengths.begin(), ladder.strengths.end());
  for (double& strength : ladder.strengths) strength *= glow.strength.at(0) / sum;
  return ladder;
}

Length Ladder::sigma(size_t octave) const {
  return {std::ldexp(size.value, static_cast<int>(octave + 1 - strengths.size())), size.percent};
}

void Ladder::trim(double share, bool keeps_size) {
  const double least = share * std::reduce(strengths.begin(), strengths.end());
  while (strengths.size() > 1 && strengths.front() <= least) strengths.erase(strengths.begin());
  for (; !keeps_size && strengths.size() > 1 && strengths.back() <= least; size.value /= 2)
    strengths.pop_back();
}

void Ladder::put_into(Look& look, bool keeps_strength) const {
  const double sum = std::reduce(strengths.begin(), strengths.end());
  const double largest = std::ranges::max(strengths);
  GlowSettings& glow = look.glows[0];
  auto& gaussians = get<Gaussians>(glow.effects);
  gaussians.size = size;
  gaussians.weights = strengths;
  for (double& weight : gaussians.weights) weight = largest > 0 ? weight / largest : 1;
  gaussians.count_weights();
  if (!keeps_strength) glow.strength = std::min(sum, largest_gain);
}

}  // namespace glow
