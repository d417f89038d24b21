#include "look/fields.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "look/values.h"

namespace glow {
namespace {

using Kind = Field::Kind;

constexpr std::string_view blending = "Strength and colour";
constexpr std::string_view gaussians = "Gaussian spread";
constexpr std::string_view sources = "What glows";
constexpr std::string_view shader_source = "Shader-style source";
constexpr std::string_view explicit_taps = "Shader-style spread";
constexpr std::string_view lens = "Lens glare";
constexpr size_t most_octaves = 16;
constexpr size_t most_taps = 255;
constexpr double brightest = 1e30;

template <class Value>
std::string text_of(const Value& value) {
  return to_text(value);
}
template <class Value>
std::string text_of(const std::optional<Value>& value) {
  return value ? to_text(*value) : "";
}

/// The member that `path` leads to, read by `parse`.
template <auto... path, class Parser>
Field::Access value(Parser parse, Kind kind = Kind::value) {
  return {kind, [=](Look& look, std::string_view text) { (look.*....*path) = parse(text); },
          [](const Look& look) { return text_of((look.*....*path)); }};
}

template <auto... path>
Field::Access number(double lowest, double highest) {
  return value<path...>([=](std::string_view text) { return parse_number(text, lowest, highest); });
}

template <auto member>
Field::Access numbers(double lowest, double highest, size_t most) {
  return value<member>([=](std::string_view text) { return parse_numbers(text, lowest, highest, most); });
}

template <auto member>
Field::Access name() {
  return value<member>([](std::string_view text) { return std::string(text); }, Kind::name);
}

Field::Access flag(bool Look::* member) {
  return {Kind::flag,
          [=](Look& look, std::string_view text) { look.*member = parse_choice(text, "false|true"); },
          [=](const Look& look) { return look.*member ? "true" : ""; }};
}

Field::Access terms(std::vector<Term> Look::* member) {
  return {Kind::terms, [=](Look& look, std::string_view text) { (look.*member).push_back(parse_term(text)); },
          [](const Look&) { return ""; }, member};
}

/// `choices` are in the order of the enumeration.
template <class Enum>
Field choice(std::string_view group, std::string_view name, std::string_view choices, Enum Look::* member,
             std::string_view help) {
  return {group,
          name,
          choices,
          {Kind::name,
           [=](Look& look, std::string_view text) {
             look.*member = static_cast<Enum>(parse_choice(text, choices));
           },
           [=](const Look& look) {
             return std::string(split(choices, '|').at(static_cast<size_t>(look.*member)));
           }},
          help};
}

std::vector<double> parse_weights(std::string_view text) {
  auto weights = parse_numbers(text, 0, largest_gain, most_octaves);
  if (std::reduce(weights.begin(), weights.end()) < 1e-30) fail_usage("the weights are all 0");
  return weights;
}

int parse_octaves(std::string_view text) { return parse_integer(text, 1, most_octaves); }

int parse_streaks(std::string_view text) { return parse_integer(text, 0, 64); }

std::string parse_aperture(std::string_view text) {
  if (lower(text) == "circle") return "0";
  if (to_number(text) && parse_integer(text, 0) != 0) parse_integer(text, 3, 1000);
  return std::string(text);
}

// clang-format off
std::vector<Field> make_fields() {
  return {
      {blending, "strength", "S", value<&Look::strength>(Animated::parse),
       "Energy of the glow as a share of the source's. May be animated."},
      {blending, "tint", "R,G,B|#rrggbb", value<&Look::tint>(parse_tint),
       "Colour that multiplies the glow: linear numbers, or sRGB hex digits."},
      {blending, "saturation", "S", number<&Look::saturation>(0, 100),
       "Saturation of the glow about its luminance, before the tint."},
      choice(blending, "blend", "add|screen|conserve|alpha-add", &Look::blend,
             "How the glow joins the beauty."),
      choice(blending, "space", "linear|stored", &Look::space,
             "Work in linear light, or on the stored values as real-time glow does."),
      choice(blending, "edge", "auto|mirror|clamp|black", &Look::edge,
             "What lies outside the output's data window; auto is black for a cut-out, else mirror."),

      {gaussians, "size", "L", value<&Look::size>(parse_length),
       "Sigma of the widest Gaussian: 12% of the display window's height, or 40px."},
      {gaussians, "octaves", "N", value<&Look::octaves>(parse_octaves),
       "How many Gaussians, each half as wide as the last; 1 is a single blur."},
      {gaussians, "falloff", "F", number<&Look::falloff>(0, 1000),
       "Each wider Gaussian weighs F times the narrower one."},
      {gaussians, "weights", "A,B,...", value<&Look::weights>(parse_weights),
       "The Gaussians' weights, narrowest first, in place of octaves and falloff. Normalised."},
      {gaussians, "aspect", "A", number<&Look::aspect>(0.001, 1000),
       "Width of the glow over its height, on the screen."},

      choice(sources, "mask-as", "auto|light|weight|coverage", &Look::mask_as,
             "Read MASK as emitted light, as a weight on the beauty, or as an anti-aliased object matte."),
      {sources, "mask-channel", "C", name<&Look::mask_channel>(),
       "One channel of MASK as the weight, such as A."},
      {sources, "mask-range", "LO,HI", value<&Look::mask_range>(parse_interval),
       "Remap the weight: LO and below is 0, HI and above is 1."},
      choice(sources, "mask-alpha", "auto|straight|premultiplied", &Look::mask_alpha,
             "Whether MASK's colour is still to be multiplied by its alpha; auto follows the format."),
      {sources, "glow-in-alpha", "", flag(&Look::glow_in_alpha),
       "With no MASK, the beauty's alpha is a glow map."},
      {sources, "full-frame", "", flag(&Look::full_frame),
       "Everything in the beauty above the threshold glows."},
      {sources, "glow-layer", "NAME[=GAIN]", terms(&Look::glow_layers),
       "A layer of emitted light, from MASK or else BEAUTY. Repeatable."},
      {sources, "crypto", "PATTERN[=GAIN]", terms(&Look::cryptos),
       "Objects or materials by Cryptomatte name, with * as a wildcard. Repeatable."},
      {sources, "id", "N[=GAIN]", terms(&Look::ids),
       "Objects by their number in an object-index pass. Repeatable."},
      {sources, "id-layer", "NAME", name<&Look::id_layer>(),
       "The object-index pass, where its name is not a usual one."},
      {sources, "allow-unmatched", "", flag(&Look::allow_unmatched),
       "An object that is not in the frame is no error."},
      {sources, "specular", "LAYER|FILE[=GAIN]", terms(&Look::speculars),
       "Highlights that join the source, through the threshold. Repeatable."},
      {sources, "threshold", "T", number<&Look::threshold>(0, brightest),
       "Only light above T glows. Full frames and highlights default to 1, or 0.5 in integer files."},
      {sources, "knee", "K", number<&Look::knee>(0, 1),
       "Softness of the threshold, as a share of it; 0 is hard."},
      {sources, "clamp", "MAX", number<&Look::clamp>(1e-6, brightest),
       "Scale down source pixels brighter than MAX, such as fireflies."},

      {lens, "streaks", "N", value<&Look::streaks>(parse_streaks),
       "Arms of a star on each light, beside the glow; 2 is one line through it."},
      {lens, "streak-strength", "S", value<&Look::streak_strength>(Animated::parse),
       "Energy of the streaks as a share of the source's. May be animated."},
      {lens, "streak-length", "L", value<&Look::streak_length>(parse_length),
       "From the light to where an arm has faded out."},
      {lens, "streak-width", "L", value<&Look::streak_width>(parse_length),
       "Sigma across an arm."},
      {lens, "streak-angle", "DEGREES", number<&Look::streak_angle>(-3600, 3600),
       "Of the first arm, anticlockwise from the right."},
      {lens, "kernel", "FILE", name<&Look::kernel>(),
       "A grey or colour picture of a point of light, to convolve with. Each channel is normalised."},
      {lens, "aperture", "BLADES|circle|FILE", value<&Look::aperture>(parse_aperture, Kind::name),
       "Convolve with this aperture's diffraction pattern, summed over wavelengths."},
      {lens, "kernel-size", "L", value<&Look::kernel_size>(parse_length),
       "Height of the kernel or of the diffraction pattern."},
      {lens, "kernel-mix", "M", number<&Look::kernel_mix>(0, 1),
       "The share of the strength that goes to the kernel or aperture; the Gaussians keep the rest."},
      {lens, "aperture-angle", "DEGREES", number<&Look::aperture_angle>(-3600, 3600),
       "Turns the blades, and so their spikes, anticlockwise."},
      {lens, "airy-radius", "L", value<&Look::airy_radius>(parse_length),
       "Scale of the diffraction: where a circle has its first dark ring at 550 nm."},
      {lens, "dispersion", "D", number<&Look::dispersion>(0, 4),
       "Red spreads 1 + D times as wide as green, and green as much wider than blue."},
      {lens, "dirt", "FILE", name<&Look::dirt>(),
       "A picture of dirt on the lens, stretched over the frame, which the glow lights."},
      {lens, "dirt-strength", "S", number<&Look::dirt_strength>(0, 1000),
       "The glow is multiplied by 1 + S times the dirt."},

      {shader_source, "colour-scale", "S", number<&Look::before_matte, &Grade::scale>(0, largest_gain),
       "Multiplies the colour before the matte."},
      {shader_source, "colour-offset", "O", number<&Look::before_matte, &Grade::offset>(-largest_gain, largest_gain),
       "Is then added; what falls below 0 is 0."},
      {shader_source, "colour-max", "MAX", number<&Look::before_matte, &Grade::ceiling>(0, brightest),
       "Then caps each channel."},
      {shader_source, "source-scale", "S", number<&Look::after_matte, &Grade::scale>(0, largest_gain),
       "Multiplies the source after the matte."},
      {shader_source, "source-offset", "O", number<&Look::after_matte, &Grade::offset>(-largest_gain, largest_gain),
       "Is then added; what falls below 0 is 0."},
      {shader_source, "source-max", "MAX", number<&Look::after_matte, &Grade::ceiling>(0, brightest),
       "Then caps each channel."},

      {explicit_taps, "taps", "A,B,...", numbers<&Look::taps>(0, 1000, most_taps),
       "A filter for x and for y, in place of the Gaussians. Not normalised."},
      {explicit_taps, "tap-scale", "S", number<&Look::tap_scale>(0, 1000),
       "Multiplies every tap."},
      {explicit_taps, "tap-spacing", "D", number<&Look::tap_spacing>(0.01, 64),
       "Working pixels from one tap to the next. A tap between pixels is bilinear."},
      {explicit_taps, "tap-offsets", "A,B,...", numbers<&Look::tap_offsets>(-128, 128, most_taps),
       "Each tap's place, in units of the spacing, where they are not evenly spread."},
      {explicit_taps, "resolution", "WxH|P%", value<&Look::resolution>(parse_resolution),
       "The working size, reached by averaging areas and stretched back bilinearly."},
      {explicit_taps, "level-weights", "A,B,...", numbers<&Look::level_weights>(0, 1000, most_octaves),
       "Weights of the working size and of its halvings, each filtered on its own. Not normalised."},
  };
}
// clang-format on

/// These say that only a part of the frame glows.
bool chooses_a_source(const Field& field) {
  return is_listed("glow-in-alpha,glow-layer,crypto,id,mask-channel", field.name);
}

void drop_superseded(Look& look, const Field& field) {
  if (field.access.terms) (look.*field.access.terms).clear();
  if (field.group == gaussians && field.name != "aspect") look.taps.clear();
  if (field.name == "octaves" || field.name == "falloff") look.weights.clear();
  if (field.name == "taps") look.tap_offsets.clear();
  if (chooses_a_source(field)) look.full_frame = false;
}

double tap_reach(const Look& look) {
  double reach = look.tap_offsets.empty() ? static_cast<double>(look.taps.size()) / 2 : 0;
  for (const double offset : look.tap_offsets) reach = std::max(reach, std::abs(offset));
  return reach * look.tap_spacing;
}

void check_agreement(const Look& look, const Setting& setting) {
  const Field& field = *setting.field;
  const bool says_the_same = field.name == "octaves" && std::cmp_equal(look.octaves, look.weights.size());
  // A lens setting may wait for its feature, so that a look can have that switched off.
  if (!field.applies_to(look) && !says_the_same && field.group != lens) {
    if (field.group == explicit_taps) fail_usage("has no effect without taps");
    fail_usage("has no effect beside {}", look.taps.empty() ? "weights" : "taps");
  }
  constexpr double furthest_tap = 512;
  if (field.group == explicit_taps && tap_reach(look) > furthest_tap)
    fail_usage("the taps reach past the limit of {} pixels; lower the resolution", furthest_tap);
  if (field.name == "tap-offsets" && look.tap_offsets.size() != look.taps.size()) {
    fail_usage("{} offsets do not match {} taps", look.tap_offsets.size(), look.taps.size());
  }
  if (field.name == "id") {
    for (const Term& term : look.ids) parse_integer(term.name, 0);
  }
}

}  // namespace

bool Field::applies_to(const Look& look) const {
  if (group == explicit_taps) return !look.taps.empty();
  if (name.starts_with("streak")) return look.streaks > 0;
  if (name.starts_with("kernel-")) return !look.kernel.empty() || !look.aperture.empty();
  if (name == "aperture-angle" || name == "airy-radius") return !look.aperture.empty();
  if (name == "dirt-strength") return !look.dirt.empty();
  if (group != gaussians || (name == "aspect" && !(look.kernel + look.aperture).empty())) return true;
  return look.taps.empty() && (look.weights.empty() || (name != "octaves" && name != "falloff"));
}

std::span<const Field> look_fields() {
  static const std::vector<Field> fields = make_fields();
  return fields;
}

const Field& find_field(std::string_view name) {
  std::vector<std::string> names;
  for (const Field& field : look_fields()) {
    if (field.name == name) return field;
    names.emplace_back(field.name);
  }
  fail_usage("there is no setting '{}'{}", name, did_you_mean(name, names));
}

Look with_settings(Look look, std::span<const Setting> settings) {
  for (const Setting& setting : settings) drop_superseded(look, *setting.field);
  for (const Setting& setting : settings) {
    const Field::Access& access = setting.field->access;
    if (setting.term) {
      (look.*access.terms).push_back(*setting.term);
    } else {
      with_context(setting.origin, [&] { access.set(look, setting.text); });
    }
  }
  for (const Setting& setting : settings)
    with_context(setting.origin, [&] { check_agreement(look, setting); });
  if (!look.weights.empty()) look.octaves = static_cast<int>(look.weights.size());
  return look;
}

void check_conflicts(std::span<const Setting> settings, const Look& result) {
  if (!result.full_frame) return;
  for (const Setting& setting : settings) {
    const Field::Access& access = setting.field->access;
    if (chooses_a_source(*setting.field) && (access.terms || !access.get(result).empty()))
      fail_usage("{}: cannot be used with full-frame, which makes everything glow; leave one out",
                 setting.origin);
  }
}

bool is_animated(const Look& look) {
  const auto has_animated_gain = [&](const Field& field) {
    return field.access.terms && std::ranges::any_of(look.*field.access.terms, [](const Term& term) {
             return !term.gain.is_constant();
           });
  };
  return !look.strength.is_constant() || (look.streaks > 0 && !look.streak_strength.is_constant()) ||
         std::ranges::any_of(look_fields(), has_animated_gain);
}

}  // namespace glow
