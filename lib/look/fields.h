#pragma once

#include <functional>
#include <span>

#include "look/look.h"

namespace glow {

/// One setting of a Look. The table of these drives the options, --help, look files and the reference page.
struct Field {
  enum class Kind { flag, value, name, terms };
  /// Why a field has no effect in this glow, such as "without taps". Empty if it has one.
  using Idleness = std::function<std::string_view(const GlowSettings&)>;

  std::string_view group;
  std::string_view name;
  std::string_view placeholder;
  std::string_view help;
  Kind kind = Kind::value;
  /// Otherwise each glow has one of its own.
  bool is_of_whole_look = false;

  /// In one of the look's glows. Appends, for terms.
  std::function<void(Look&, size_t glow, std::string_view)> set;
  /// Empty where the field is not set, and for terms.
  std::function<std::string(const Look&, size_t glow)> get;

  // The rest are for the fields that have any.
  std::vector<Term> SourceSettings::* terms = nullptr;
  /// As "a|b|c".
  std::string_view choices;
  /// The name of the image file that it gives, or null.
  std::function<std::string*(GlowSettings&)> file;
  std::function<bool(const Look&, size_t glow)> is_animated;
  /// Run before any setting of a list is applied, to drop what this one replaces.
  std::function<void(GlowSettings&)> before;
  /// Run after they all are, to check them against each other.
  std::function<void(GlowSettings&)> after;
  std::vector<Idleness> idleness;
  /// Setting it while it is idle is no error, so that a look can hold an effect that is switched off.
  bool may_wait = false;

  /// How `glowtool tune` offers a number. A value that is typed may lie beyond it.
  struct Slider {
    /// No slider, unless `high` is above `low`.
    double low = 0;
    double high = 0;
    bool is_whole = false;
    std::string_view unit;
  };
  Slider slider;
  /// It is one of the few that most looks are made with.
  bool is_common = false;

  Field& slides(double low, double high) {
    slider.low = low;
    slider.high = high;
    return *this;
  }
  Field& common() {
    is_common = true;
    return *this;
  }

  Field& also_idle_if(Idleness reason) {
    idleness.push_back(std::move(reason));
    return *this;
  }
  std::string_view why_idle(const GlowSettings& glow) const;
};

/// The group of the fields that choose a glow's source.
constexpr std::string_view what_glows = "What glows";

std::span<const Field> look_fields();

/// Throws a usage Error with the nearest right name.
const Field& find_field(std::string_view name);

/// Whether the look depends on the frame number.
bool is_animated(const Look& look);

/// The names of the look's image files, to be changed. A term's name may be a layer's or a file's, and
/// `is_a_file` tells which.
std::vector<std::string*> files_in(Look& look, const std::function<bool(const std::string&)>& is_a_file);

}  // namespace glow
