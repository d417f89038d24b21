#include "look/fields.h"

#include "look/field_list.h"

namespace glow {
namespace {

using Table = std::vector<Field>;

constexpr double brightest = 1e30;

FieldList<GlowSettings> glow_fields(Table& table, std::string_view group) {
  FieldList<GlowSettings> fields(table, [](Look& look, size_t glow) -> auto& { return look.glows[glow]; });
  fields.group(group);
  return fields;
}

void add_colour(Table& table) {
  auto fields = glow_fields(table, "Strength and colour");
  fields
      .add("strength", "S", &GlowSettings::strength, Animated::parse,
           "Energy of the glow as a share of the source's. May be animated.")
      .slides(0, 4)
      .common();
  fields
      .add("tint", "R,G,B|#rrggbb", &GlowSettings::tint, parse_tint,
           "Colour that multiplies the glow: linear numbers, or sRGB hex digits.")
      .common();
  fields
      .add("saturation", "S", &GlowSettings::saturation, number_in(0, 100),
           "Saturation of the glow about its luminance, before the tint.")
      .slides(0, 3)
      .common();
  fields
      .add("glow-max", "MAX", &GlowSettings::ceiling, number_in(0, brightest),
           "Caps each channel of the glow after its strength, as an 8-bit buffer does.")
      .slides(0, 4);
  fields.add_choice("edge", "auto|mirror|clamp|black|wrap", &GlowSettings::edge,
                    "What lies outside the output's data window; auto is black for a cut-out, with padding "
                    "and for lens glare, else mirror. wrap is for textures that tile.");

  FieldList<Look> whole(table, [](Look& look, size_t) -> auto& { return look; });
  whole.group(table.back().group);
  whole.add_choice("blend", "add|screen|conserve|alpha-add|behind", &Look::blend,
                   "How the glow joins the beauty.");
  whole.add_choice("space", "linear|stored", &Look::space,
                   "Work in linear light, or on the stored values as real-time glow does.");
}

void add_canvas(Table& table) {
  FieldList<Look> fields(table, [](Look& look, size_t) -> auto& { return look; });
  fields.group("Sprites");
  fields.add("pad", "N|auto", &Look::pad, parse_padding,
             "Grow the canvas on every side by N pixels, or until the halo has faded.");
  fields.add("cells", "COLUMNSxROWS", &Look::cells, parse_cells,
             "A sprite sheet: each cell is glowed, and padded, as if it were a file of its own.");
}

void add_source(Table& table) {
  using Source = SourceSettings;
  FieldList<Source> fields(table, [](Look& look, size_t glow) -> auto& { return look.glows[glow].source; });
  fields.group(what_glows);
  fields.add_choice(
      "mask-as", "auto|light|weight|coverage", &Source::mask_as,
      "Read MASK as emitted light, as a weight on the beauty, or as an anti-aliased object matte.");
  fields.add("mask-channel", "C", &Source::mask_channel, parse_name,
             "One channel of MASK as the weight, such as A.");
  fields.add("mask-range", "LO,HI", &Source::mask_range, parse_interval,
             "Remap the weight: LO and below is 0, HI and above is 1.");
  fields.add_choice("mask-alpha", "auto|straight|premultiplied", &Source::mask_alpha,
                    "Whether MASK's colour is still to be multiplied by its alpha; auto follows the format.");
  fields.add_flag("glow-in-alpha", &Source::glow_in_alpha, "With no MASK, the beauty's alpha is a glow map.");
  fields.add_flag("full-frame", &Source::full_frame, "Everything in the beauty above the threshold glows.");
  fields.add_flag("silhouette", &Source::silhouette,
                  "The beauty's alpha glows, in white: an outer glow in the colour of the tint.");
  fields.add_terms("glow-layer", "NAME[=GAIN]", &Source::glow_layers,
                   "A layer of emitted light, from MASK or else BEAUTY. Repeatable.");
  fields.add_terms("crypto", "PATTERN[=GAIN]", &Source::cryptos,
                   "Objects or materials by Cryptomatte name, with * as a wildcard. Repeatable.");
  fields
      .add_terms("id", "N[=GAIN]", &Source::ids,
                 "Objects by their number in an object-index pass. Repeatable.")
      .after = [](GlowSettings& glow) {
    for (const Term& term : glow.source.ids) parse_integer(term.name, 0);
  };
  fields
      .add_terms("exclude", "PATTERN", &Source::excluded,
                 "These Cryptomatte objects do not glow. Repeatable.")
      .after = [](GlowSettings& glow) {
    for (const Term& term : glow.source.excluded) {
      if (term.gain.text() != "1" || term.tint != white || term.threshold)
        fail_usage("'{}' can have no gain, tint or threshold", term.name);
    }
  };
  fields.add("id-layer", "NAME", &Source::id_layer, parse_name,
             "The object-index pass, where its name is not a usual one.");
  fields.add_flag("allow-unmatched", &Source::allow_unmatched,
                  "An object that is not in the frame is no error.");
  fields.add_terms("specular", "LAYER|FILE[=GAIN]", &Source::speculars,
                   "Highlights that join the source, through the threshold. Repeatable.");
  fields.add("depth-range", "NEAR,FAR", &Source::depth_range, parse_interval,
             "The source fades from whole at the distance NEAR to nothing at FAR.");
  fields.add("depth", "LAYER|FILE", &Source::depth, parse_name,
             "The depth pass, where its name is not a usual one.");
  fields
      .add("threshold", "T", &Source::threshold, number_in(0, brightest),
           "Only light above T glows. Full frames and highlights default to 1, or 0.5 in integer files.")
      .slides(0, 10)
      .common();
  fields
      .add("knee", "K", &Source::knee, number_in(0, 1),
           "Softness of the threshold, as a share of it; 0 is hard.")
      .slides(0, 1);
  fields
      .add("recover", "B", &Source::recover, number_in(0, largest_gain),
           "Give the clipped lights of a thresholded integer beauty up to B times their value; 0 is off. "
           "Default: 50.")
      .slides(0, 1000);
  fields
      .add("clamp", "MAX", &Source::clamp, number_in(1e-6, brightest),
           "Scale down source pixels brighter than MAX, such as fireflies.")
      .slides(0.1, 200);
}

template <Grade SourceSettings::* grade>
void add_grade(Table& table, std::string_view scale, std::string_view offset, std::string_view ceiling,
               std::string_view help) {
  FieldList<Grade> fields(table,
                          [](Look& look, size_t glow) -> auto& { return look.glows[glow].source.*grade; });
  fields.group("Shader-style source");
  fields.add(scale, "S", &Grade::scale, number_in(0, largest_gain), help).slides(0, 8);
  fields
      .add(offset, "O", &Grade::offset, number_in(-largest_gain, largest_gain),
           "Is then added; what falls below 0 is 0.")
      .slides(-2, 1);
  fields.add(ceiling, "MAX", &Grade::ceiling, number_in(0, brightest), "Then caps each channel.")
      .slides(0, 8);
}

/// With the settings that several effects obey.
void add_effects(Table& table) {
  for_each_effect({}, [&]<class Effect>(const Effect&) {
    FieldList<Effect> fields(
        table, [](Look& look, size_t glow) -> auto& { return get<Effect>(look.glows[glow].effects); });
    Effect::describe(fields);
  });
  glow_fields(table, Gaussians::title)
      .add("aspect", "A", &GlowSettings::aspect, number_in(0.001, 1000),
           "Width of the glow over its height, on the screen.")
      .slides(0.1, 16)
      .also_idle_if([](const GlowSettings& glow) {
        return get<Taps>(glow.effects).is_on() && Kernel::count_in(glow) == 0 ? "beside taps" : "";
      });

  auto lens = glow_fields(table, lens_glare);
  lens.add("dispersion", "D", &GlowSettings::dispersion, number_in(0, 4),
           "Red spreads 1 + D times as wide as green, and green as much wider than blue.")
      .slides(0, 2);
  lens.all_wait_for([](const GlowSettings& glow) { return !glow.dirt.empty(); });
  lens.add_file("dirt", &GlowSettings::dirt,
                "A picture of dirt on the lens, stretched over the frame, which the glow lights.");
  lens.add("dirt-strength", "S", &GlowSettings::dirt_strength, number_in(0, 1000),
           "The glow is multiplied by 1 + S times the dirt.")
      .slides(0, 20);
}

Table make_fields() {
  Table table;
  add_colour(table);
  add_source(table);
  add_canvas(table);
  add_effects(table);
  add_grade<&SourceSettings::before_matte>(table, "colour-scale", "colour-offset", "colour-max",
                                           "Multiplies the colour before the matte.");
  add_grade<&SourceSettings::after_matte>(table, "source-scale", "source-offset", "source-max",
                                          "Multiplies the source after the matte.");
  return table;
}

}  // namespace

std::string_view Field::why_idle(const GlowSettings& glow) const {
  for (const Idleness& idle : idleness) {
    if (const std::string_view reason = idle(glow); !reason.empty()) return reason;
  }
  return "";
}

std::span<const Field> look_fields() {
  static const Table fields = make_fields();
  return fields;
}

const Field& find_field(std::string_view name) {
  const auto found = std::ranges::find(look_fields(), name, &Field::name);
  if (found != look_fields().end()) return *found;
  std::vector<std::string> names;
  for (const Field& field : look_fields()) names.emplace_back(field.name);
  fail_usage("there is no setting '{}'{}", name, did_you_mean(name, names));
}

bool is_animated(const Look& look) {
  for (size_t glow = 0; glow < look.glows.size(); ++glow) {
    for (const Field& field : look_fields()) {
      if (field.is_animated && field.is_animated(look, glow) && field.why_idle(look.glows[glow]).empty())
        return true;
    }
  }
  return false;
}

std::vector<std::string*> files_in(Look& look, const std::function<bool(const std::string&)>& is_a_file) {
  std::vector<std::string*> names;
  for (GlowSettings& glow : look.glows) {
    for (Term& term : glow.source.speculars) {
      if (is_a_file(term.name)) names.push_back(&term.name);
    }
    if (glow.needs_depth() && is_a_file(glow.source.depth)) names.push_back(&glow.source.depth);
    for (const Field& field : look_fields()) {
      if (std::string* name = field.file ? field.file(glow) : nullptr) names.push_back(name);
    }
  }
  return names;
}

}  // namespace glow
