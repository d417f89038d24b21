#include "render/reading/choose_source.h"

#include <fmt/ranges.h>

#include "render/reading/object_index.h"
#include "render/reading/pixel_facts.h"

namespace glow {
namespace {

using MaskKind = GlowPictures::MaskKind;

bool is_grey(const Rgb& gain) { return gain[0] == gain[1] && gain[1] == gain[2]; }

constexpr double usual_recovery = 50;

/// HDR and log codes have room above white.
bool clips_at_white(const Picture& picture) {
  const Curve& curve = picture.space.curve;
  return is_coded(picture.type) && !curve.is_hdr() && curve.kind != Curve::Kind::cineon &&
         !picture.space.needs_ocio();
}

class Chooser {
 public:
  Chooser(const SourceSettings& settings, const GlowPictures& own, InputId beauty, const ReadingScope& scope)
      : settings_(settings), own_(own), beauty_(beauty), scope_(scope), pictures_(scope.pictures) {}

  ChosenSource choose(bool alpha_is_glow_map) {
    if (alpha_is_glow_map) {
      add_weight({grey(*pictures_.beauty.alpha)}, {}, false);
      say("alpha", "the beauty's colour times its alpha", "--full-frame");
    } else if (settings_.silhouette) {
      add_term(scope_.table.weight({grey(*scope_.alpha)}), {}, {});
      say("silhouette", "the beauty's silhouette", "--full-frame");
    } else if (settings_.full_frame || has_only_the_beauty(settings_, own_)) {
      add_full_frame();
    } else {
      add_selected();
    }
    for (const Term& term : settings_.speculars) add_specular(term);

    if (settings_.mask_range && !uses_weight_)
      chosen_.warnings.emplace_back("--mask-range has no effect: there is no weight to remap");
    if (settings_.insists_on_recovery && settings_.recover > 1 && chosen_.recover <= 1)
      chosen_.warnings.emplace_back(
          "--recover has no effect: it needs a source that is an integer beauty above a threshold, in linear "
          "light");
    chosen_.description = fmt::format("{} (change with {})", fmt::join(descriptions_, ", plus "), option_);
    return std::move(chosen_);
  }

 private:
  void say(const std::string& reading, std::string description, std::string_view option) {
    chosen_.readings.push_back(reading);
    descriptions_.push_back(std::move(description));
    if (option_.empty()) option_ = option;
  }

  Emit::Term& add_term(InputId colour, const Picture& picture, const Term& term) {
    const Rgb gain = gain_of(term, scope_.frame);
    chosen_.is_grey = chosen_.is_grey && picture.is_grey() && is_grey(gain);
    return chosen_.terms.emplace_back(
        Emit::Term{.colour = colour,
                   .gain = gain,
                   .threshold = term.threshold.value_or(settings_.threshold.value_or(0))});
  }

  /// Half of white where a picture can hold nothing brighter.
  double threshold_for(const Picture& picture) const {
    const bool holds_highlights = picture.space.curve.is_hdr() && scope_.look.space == Space::linear;
    return settings_.threshold.value_or(is_coded(picture.type) && !holds_highlights ? 0.5 : 1);
  }

  const Picture& layer_for(const Term& term, std::string_view option) const {
    const auto found = own_.layers.find(term.name);
    if (found == own_.layers.end())
      fail("{}: there is no layer '{}'; only files have layers", option, term.name);
    return found->second;
  }

  void add_full_frame() {
    const double threshold = threshold_for(pictures_.beauty);
    add_term(beauty_, pictures_.beauty, {.threshold = threshold});
    chosen_.advice_if_black = "try a lower --threshold";
    const bool is_as_shot = scope_.look.space == Space::linear && settings_.before_matte.is_identity() &&
                            settings_.after_matte.is_identity();
    if (is_as_shot && threshold > 0 && clips_at_white(pictures_.beauty))
      chosen_.recover = settings_.recover.value_or(usual_recovery);
    const bool recovers = chosen_.recover > 1;
    say("threshold",
        fmt::format("the beauty above {}{}", threshold,
                    recovers ? ", with its clipped lights recovered" : ""),
        recovers ? "--threshold and --recover" : "--threshold");
  }

  void add_selected() {
    for (const Term& term : settings_.glow_layers)
      add_mask(layer_for(term, "--glow-layer"), term, MaskKind::emission);
    if (own_.mask) add_mask(*own_.mask, {}, own_.mask_kind);
    if (!settings_.picks_objects()) return;
    std::vector<ObjectSet> sets = own_.objects;
    if (own_.index_pass)
      sets.push_back(objects_by_index(own_, settings_, scope_.frame, pictures_.geometry.frame, scope_.pool));
    pick(sets);
  }

  void add_mask(const Picture& mask, const Term& term, MaskKind kind) {
    if (mask.alpha) {
      chosen_.advice_if_black = "if the mask is in its alpha, use --mask-channel A";
      offer_alpha(*mask.alpha);
    }
    const bool is_open =
        settings_.mask_as == MaskAs::automatic && !settings_.mask_range && kind != MaskKind::channel;
    const auto guess = [&] { return guess_mask(mask, pictures_.geometry.frame, scope_.pool); };
    const bool is_light = is_open ? kind == MaskKind::emission ||
                                        (!mask.is_grey() && scope_.guesses.settle(guess) == MaskIs::light)
                                  : settings_.mask_as == MaskAs::light;
    if (is_light) {
      using enum InputTable::AlphaUse;
      constexpr std::array by_mask_alpha{as_stored, straight, none};
      add_term(scope_.table.colour(mask, by_mask_alpha.at(static_cast<size_t>(settings_.mask_alpha))), mask,
               term);
      return say("light", mask.title + ", as emitted light",
                 pictures_.mask_name.empty() ? "--glow-layer" : "--mask-as");
    }

    const bool is_straight = settings_.mask_alpha == MaskAlpha::automatic
                                 ? mask.is_straight
                                 : settings_.mask_alpha == MaskAlpha::straight;
    const bool is_coverage = settings_.mask_as == MaskAs::coverage;
    // A mask that was guessed to be a matte is grey, so one channel will do.
    add_weight({is_open ? grey(mask.colour[1]) : mask.colour, is_straight ? mask.alpha : std::nullopt}, term,
               is_coverage);
    if (is_coverage)
      return say("coverage", fmt::format("the beauty by the coverage in {}", mask.title), "--mask-as");
    say("weight", fmt::format("the beauty times {}, as a matte", mask.title), "--mask-as");
  }

  /// The first that is offered is the one for alpha-add.
  void offer_alpha(const ChannelRef& channel) {
    if (!chosen_.alpha) chosen_.alpha = scope_.table.weight({grey(channel)});
  }

  void add_weight(WeightInput weight, const Term& term, bool is_coverage) {
    offer_alpha(weight.channels[1]);
    weight.range = settings_.mask_range;
    uses_weight_ = true;
    chosen_.is_grey = chosen_.is_grey && weight.channels[0] == weight.channels[1];
    Emit::Term& added = add_term(beauty_, pictures_.beauty, term);
    added.matte = scope_.table.weight(weight);
    added.is_coverage = is_coverage;
  }

  /// Objects are picked out of the lights so far, and take their place. With no lights, they are picked out
  /// of the beauty.
  void pick(const std::vector<ObjectSet>& sets) {
    const auto is_light = [](const Emit::Term& term) { return !term.matte; };
    if (std::ranges::none_of(chosen_.terms, is_light)) {
      add_term(beauty_, pictures_.beauty, {});
      say("objects", "the beauty", "--glow-layer");
    } else {
      chosen_.readings.emplace_back("objects");
    }
    std::vector<Emit::Term> lights;
    std::ranges::copy_if(chosen_.terms, std::back_inserter(lights), is_light);
    std::erase_if(chosen_.terms, is_light);

    std::vector<std::string> counts;
    for (const ObjectSet& set : sets) {
      std::set<uint32_t> ids;
      for (const auto& [threshold, gains] : set.gains) {
        std::ranges::copy(std::views::keys(gains), std::inserter(ids, ids.end()));
        chosen_.is_grey = chosen_.is_grey && std::ranges::all_of(std::views::values(gains), is_grey);
        for (const Emit::Term& light : lights) {
          chosen_.terms.push_back({light.colour, scope_.table.objects(set, gains),
                                   set.ranks[0].coverage.has_value(), light.gain,
                                   threshold.value_or(light.threshold)});
        }
      }
      counts.push_back(fmt::format("{} of {}", ids.size(), set.name));
    }
    descriptions_.back() +=
        counts.empty() ? ", in no object" : fmt::format(", in {}", fmt::join(counts, " and "));
  }

  void add_specular(Term term) {
    const Picture& layer = layer_for(term, "--specular");
    term.threshold = term.threshold.value_or(threshold_for(layer));
    add_term(scope_.table.colour(layer), layer, term);
    say("specular", fmt::format("{} above {}", layer.title, *term.threshold), "--threshold");
  }

  const SourceSettings& settings_;
  const GlowPictures& own_;
  InputId beauty_;
  const ReadingScope& scope_;
  const Pictures& pictures_;
  ChosenSource chosen_;
  bool uses_weight_ = false;
  std::vector<std::string> descriptions_;
  std::string_view option_;
};

}  // namespace

bool has_only_the_beauty(const SourceSettings& source, const GlowPictures& pictures) {
  return !source.ignores_masks() && !pictures.mask && !source.picks_objects() && source.glow_layers.empty();
}

ChosenSource choose_source(const SourceSettings& source, const GlowPictures& pictures, InputId beauty,
                           bool alpha_is_glow_map, const ReadingScope& scope) {
  return Chooser(source, pictures, beauty, scope).choose(alpha_is_glow_map);
}

}  // namespace glow
