#pragma once

#include <set>
#include <span>
#include <string>

#include "look/look.h"

namespace glow {

/// The names of the fields that a fit must leave as they are.
using Held = std::set<std::string, std::less<>>;

/// A number in a look's one glow, on which the picture depends in a way that is not linear. It is searched by
/// its position, log(value + offset).
struct Dial {
  std::string_view field;
  double lowest;
  double highest;
  double offset;
  /// The most that its position may change in one step.
  double reach;
  /// The value at which it does least. Nearer to that than `slack` in position is taken for it.
  double neutral;
  double slack;

  double value(const Look& look) const;
  void set(Look& look, double value) const;
  double position_of(double value) const;
  double value_at(double position) const;
};

std::span<const Dial> dials();
const Dial& dial(std::string_view field);

/// With the checks and the side effects of an option.
Look with(Look look, std::string_view field, const std::string& text);

/// The Gaussians of a look's one glow, from the narrowest, with the glow's strength shared among them.
struct Ladder {
  /// The sigma of the last, as the look's size.
  Length size;
  std::vector<double> strengths;

  /// The look must have weights.
  static Ladder of(const Look& look);
  Length sigma(size_t octave) const;
  /// Drops those at the ends that have less than this share of the strength. The widest stays if
  /// `keeps_size`.
  void trim(double share, bool keeps_size);
  /// Leaves the look's strength alone if `keeps_strength`.
  void put_into(Look& look, bool keeps_strength) const;
};

}  // namespace glow
