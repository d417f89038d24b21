#include "look/animated.h"

#include <fmt/ranges.h>

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

#include "base/error.h"
#include "base/text.h"
#include "look/values.h"

namespace glow {
namespace {

double parse_gain(std::string_view text) { return parse_number(text, 0, largest_gain); }

/// The three arguments in "name(a,b,c)".
std::vector<std::string_view> arguments(std::string_view call, std::string_view form) {
  const size_t open = call.find('(');
  auto list = split(call.substr(open + 1, call.size() - open - 2), ',');
  if (!call.ends_with(')') || list.size() != 3) fail_usage("'{}' is not of the form {}", call, form);
  return list;
}

/// In 0 … 1. The standard fixes seed_seq's output, so every platform agrees.
double noise(int seed, int frame) {
  std::array<uint32_t, 1> bits{};
  std::seed_seq{seed, frame}.generate(bits.begin(), bits.end());
  return bits[0] / double{UINT32_MAX};
}

}  // namespace

Animated Animated::parse(std::string_view text) {
  text = trim(text);
  Animated result(0);
  const std::string function = lower(trim(text.substr(0, text.find('('))));
  const bool is_call = text.contains('(');
  if (is_call && function == "pulse") {
    const auto list = arguments(text, "pulse(LO,HI,PERIOD)");
    result.curve_ = Pulse{parse_gain(list[0]), parse_gain(list[1]), parse_number(list[2], 0.001, 1e9)};
  } else if (is_call && function == "flicker") {
    const auto list = arguments(text, "flicker(LO,HI,SEED)");
    result.curve_ = Flicker{parse_gain(list[0]), parse_gain(list[1]), parse_integer(list[2])};
  } else if (is_call) {
    fail_usage("'{}' is neither pulse(LO,HI,PERIOD) nor flicker(LO,HI,SEED)", text);
  } else if (text.contains(':')) {
    Keys keys;
    for (const std::string_view key : split(text, ',')) {
      const auto halves = split(key, ':');
      if (halves.size() != 2) fail_usage("the key '{}' is not of the form FRAME:VALUE", key);
      if (!keys.emplace(parse_integer(halves[0]), parse_gain(halves[1])).second) {
        fail_usage("frame {} has two keys", halves[0]);
      }
    }
    result.curve_ = keys;
  } else {
    result.curve_ = parse_gain(text);
  }
  return result;
}

double Animated::at(int frame) const {
  if (const auto* keys = std::get_if<Keys>(&curve_)) {
    const auto after = keys->lower_bound(frame);
    if (after == keys->end()) return keys->rbegin()->second;
    if (after == keys->begin()) return after->second;
    const auto before = std::prev(after);
    const double start = before->first;
    return std::lerp(before->second, after->second, (frame - start) / (after->first - start));
  }
  if (const auto* pulse = std::get_if<Pulse>(&curve_)) {
    const double turns = std::fmod(frame, pulse->period) / pulse->period;
    return std::lerp(pulse->low, pulse->high, 0.5 + 0.5 * std::cos(2 * std::numbers::pi * turns));
  }
  if (const auto* flicker = std::get_if<Flicker>(&curve_)) {
    return std::lerp(flicker->low, flicker->high, noise(flicker->seed, frame));
  }
  return std::get<double>(curve_);
}

std::string Animated::text() const {
  if (const auto* keys = std::get_if<Keys>(&curve_)) {
    std::vector<std::string> list;
    for (const auto& [frame, value] : *keys) list.push_back(fmt::format("{}:{}", frame, value));
    return fmt::format("{}", fmt::join(list, ","));
  }
  if (const auto* pulse = std::get_if<Pulse>(&curve_)) {
    return fmt::format("pulse({},{},{})", pulse->low, pulse->high, pulse->period);
  }
  if (const auto* flicker = std::get_if<Flicker>(&curve_)) {
    return fmt::format("flicker({},{},{})", flicker->low, flicker->high, flicker->seed);
  }
  return fmt::format("{}", std::get<double>(curve_));
}

}  // namespace glow
