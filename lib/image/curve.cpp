#include "image/curve.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace glow {
namespace {

/// To about one 8-bit code in the shadows, and half of one elsewhere.
bool is_near(double light, double other) { return std::abs(light - other) <= 4e-3 * other + 3e-4; }

bool passes_through(const Curve& power, const std::vector<float>& samples) {
  for (size_t i = 0; i < samples.size(); ++i) {
    const double stored = static_cast<double>(i) / static_cast<double>(samples.size() - 1);
    const double light = stored <= power.toe * power.slope
                             ? stored / power.slope
                             : std::pow((stored + power.offset) / (1 + power.offset), power.gamma);
    if (!is_near(samples[i], light)) return false;
  }
  return true;
}

}  // namespace

Curve srgb_curve() { return {Curve::Kind::power, 2.4, 0.055, 0.0031308, 12.92}; }
Curve rec709_curve() { return {Curve::Kind::power, 1 / 0.45, 0.0992968268, 0.0180539685, 4.5}; }
Curve gamma_curve(double gamma) { return gamma == 1 ? Curve{} : Curve{Curve::Kind::power, gamma}; }

Curve curve_through(Curve::Samples samples) {
  const double middle = std::clamp<double>(samples[1][samples[1].size() / 2], 1e-3, 0.9);
  const double gamma = std::round(-100 * std::log2(middle)) / 100;
  for (const Curve& usual : {srgb_curve(), gamma_curve(gamma), rec709_curve()}) {
    if (std::ranges::all_of(samples, [&](const auto& channel) { return passes_through(usual, channel); }))
      return usual;
  }
  // A flat stretch could not be undone, and pixels with no glow would change.
  for (std::vector<float>& channel : samples) {
    for (float last = -1; float& light : channel)
      last = light =
          std::max(std::isfinite(light) ? std::clamp(light, 0.F, 2.F) : 0, last * 1.000'01F + 1e-9F);
  }
  return {.kind = Curve::Kind::table, .samples = std::make_shared<Curve::Samples>(std::move(samples))};
}

bool alike(const Curve& a, const Curve& b) {
  if (a.kind != b.kind || a.is_full_range() != b.is_full_range()) return false;
  if (a.kind != Curve::Kind::table) return std::abs(a.gamma / b.gamma - 1) < 1e-3 && a.offset == b.offset;
  return std::ranges::equal(*a.samples, *b.samples,
                            [](const auto& x, const auto& y) { return std::ranges::equal(x, y, is_near); });
}

std::string name_of(const Curve& curve) {
  constexpr std::array names{"linear", "", "Cineon", "PQ", "HLG", "a table"};
  std::string name = names.at(static_cast<size_t>(curve.kind));
  if (name.empty()) name = fmt::format("gamma{:.4g}", curve.gamma);
  if (curve.offset > 0) name = curve.offset == srgb_curve().offset ? "sRGB" : "Rec709";
  return curve.is_full_range() ? name : name + " (narrow range)";
}

}  // namespace glow
