#include "shot/choose_source.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "look/look_file.h"
#include "shot/choose_objects.h"
#include "shot/layer_inputs.h"
#include "shot/pixel_facts.h"

namespace glow {
namespace {

bool is_grey(const ChannelRefs& channels) { return channels[0] == channels[1]; }
bool is_grey(const Rgb& gain) { return gain[0] == gain[1] && gain[1] == gain[2]; }

class Chooser {
 public:
  Chooser(Inputs& inputs, const Look& look, int frame, ThreadPool& pool)
      : inputs_(inputs),
        beauty_(inputs.beauty()),
        look_(look),
        frame_(frame),
        pool_(pool),
        source_{.grade = look.before_matte, .knee = look.knee} {}

  Source choose(Report& report) {
    if (look_.full_frame) {
      // Only the edge depends on it.
      if (look_.edge == Edge::automatic && !inputs_.mask())
        source_.is_cut_out = is_cut_out(guess_beauty_alpha());
      add_full_frame();
      if (inputs_.mask()) report.warnings.emplace_back("with --full-frame the mask is not used");
    } else {
      add_selected(report);
    }
    for (const Term& term : look_.speculars) add_specular(term);
    if (look_.blend != Blend::alpha_add) source_.alpha.reset();
    if (look_.mask_range && !uses_weight_)
      report.warnings.emplace_back("--mask-range has no effect: there is no weight to remap");

    report.reading = fmt::format("{}", fmt::join(readings_, "+"));
    report.source =
        fmt::format("the source is {} (change with {})", fmt::join(descriptions_, ", plus "), option_);
    return std::move(source_);
  }

 private:
  void say(std::string_view reading, std::string description, std::string_view option) {
    if (std::ranges::count(readings_, reading) == 0) readings_.push_back(reading);
    descriptions_.push_back(std::move(description));
    if (option_.empty()) option_ = option;
  }

  SourceTerm make_term(const ColourInput& colour, const Term& term) const {
    const Rgb gain = gain_of(term, frame_);
    return {colour,
            {},
            gain,
            term.threshold.value_or(look_.threshold.value_or(0)),
            is_grey(colour.channels) && is_grey(gain)};
  }

  /// Half of white where a file can hold nothing brighter.
  double usual_threshold(const FileLayer& layer) const {
    const bool holds_highlights = inputs_.stored_space(layer).curve.is_hdr() && look_.space == Space::linear;
    return is_coded(layer.type()) && !holds_highlights ? 0.5 : 1;
  }

  bool is_straight(const FileLayer& layer) const {
    return look_.mask_alpha == MaskAlpha::automatic ? layer.part().unassociated_alpha
                                                    : look_.mask_alpha == MaskAlpha::straight;
  }

  FileLayer find_layer(const std::string& name, std::string_view option) const {
    std::vector<std::string> lists;
    for (const InputFile* file : inputs_.files()) {
      if (const Layer* layer = file->layers.named(name)) return {file, layer};
      lists.push_back(fmt::format("{} has {}", file->reader->path(), file->layers.names()));
    }
    fail("{}: there is no layer '{}'; {}", option, name, fmt::join(lists, "; "));
  }

  void add_selected(Report& report) {
    const bool picks_objects = !look_.cryptos.empty() || !look_.ids.empty();
    const ChosenObjects objects = choose_objects(inputs_, look_, frame_, pool_);
    // A MASK that gave layers or identifiers is their container, and not a mask as well.
    bool mask_is_spent = objects.uses_mask && look_.mask_as != MaskAs::light;
    for (const Term& term : look_.glow_layers) {
      const FileLayer layer = find_layer(term.name, "--glow-layer");
      mask_is_spent = mask_is_spent || layer.file == inputs_.mask();
      add_mask(layer, term, true);
    }
    if (!look_.mask_channel.empty()) {
      add_mask_channel();
    } else if (const FileLayer mask = mask_is_spent ? FileLayer{} : mask_layer(objects.uses_mask)) {
      add_mask(mask, {}, mask.layer == mask.file->layers.emission(nullptr));
    } else if (!picks_objects && look_.glow_layers.empty()) {
      add_from_beauty_alone(report);
    }
    if (picks_objects) pick(objects);
    std::ranges::copy(objects.notes, std::back_inserter(report.notes));
  }

  /// What in MASK is the mask, if anything.
  FileLayer mask_layer(bool is_container) const {
    const InputFile* file = inputs_.mask();
    if (!file) return {};
    const Layer* layer = file->layers.emission(nullptr);
    if (layer || is_container) return {file, layer};
    layer = file->layers.main("--glow-layer or --mask-channel");
    const std::string& unreadable = file->reader->parts()[0].unreadable;
    if (!layer && !unreadable.empty()) fail("{}: {}", file->reader->path(), unreadable);
    if (!layer) {
      fail("{}: has no colour layer to be the mask; its layers are {}; use --crypto or --mask-channel",
           file->reader->path(), file->layers.names());
    }
    const auto is_this = [&](const Term& term) {
      return !names_a_file(term.name) && file->layers.named(term.name) == layer;
    };
    return {file, std::ranges::any_of(look_.speculars, is_this) ? nullptr : layer};
  }

  static bool is_cut_out(AlphaIs alpha) { return alpha == AlphaIs::cut_out || alpha == AlphaIs::hiding; }

  AlphaIs guess_beauty_alpha() {
    const auto alpha = want_alpha(inputs_, beauty_);
    if (!alpha) return AlphaIs::opaque;
    const Part& part = beauty_.part();
    // Our own halos lie under alpha 0, and so does the sky of a render with other passes.
    const bool is_our_own = !part.metadata.stamp.empty() || part.text.contains(std::string(look_attribute));
    const bool may_be_glow_map =
        !part.unassociated_alpha && !is_our_own && beauty_.file->layers.all().size() == 1;
    return inputs_.guesses().settle([&] {
      return guess_alpha(want_colour(inputs_, beauty_), *alpha, may_be_glow_map, inputs_.geometry().frame,
                         pool_);
    });
  }

  void add_from_beauty_alone(Report& report) {
    const Layer* emission = look_.glow_in_alpha ? nullptr : beauty_.file->layers.emission(beauty_.layer);
    if (emission && emission != beauty_.layer) return add_mask({beauty_.file, emission}, {}, true);

    const auto alpha = want_alpha(inputs_, beauty_);
    if (look_.glow_in_alpha && !alpha)
      fail("{}: has no alpha to be the glow map; give a MASK", beauty_.title());
    const AlphaIs alpha_is = look_.glow_in_alpha ? AlphaIs::glow_map : guess_beauty_alpha();
    source_.alpha_is_data = alpha_is == AlphaIs::glow_map || alpha_is == AlphaIs::data;
    source_.is_cut_out = is_cut_out(alpha_is);
    if (alpha_is == AlphaIs::hiding) {
      report.notes.push_back(
          fmt::format("{}: a picture lies hidden under its alpha; if that is a glow map, use --glow-in-alpha",
                      beauty_.title()));
    }
    if (alpha_is == AlphaIs::data)
      report.notes.push_back(
          fmt::format("{}: its alpha goes far outside 0 to 1, so it is taken as data", beauty_.title()));
    if (alpha_is != AlphaIs::glow_map) return add_full_frame();
    add_weight({thrice(*alpha)}, {});
    say("alpha", "the beauty's colour times its alpha", "--full-frame");
  }

  void add_full_frame() {
    const double threshold = look_.threshold.value_or(usual_threshold(beauty_));
    source_.terms.push_back(
        make_term(beauty_colour(inputs_, look_, source_.alpha_is_data), {.threshold = threshold}));
    source_.advice = "try a lower --threshold";
    say("threshold", fmt::format("the beauty above {}", threshold), "--threshold");
  }

  void add_mask_channel() {
    const InputFile& file = *inputs_.files()[0];
    const bool has_one_layer = file.layers.all().size() == 1;
    const Layer* preferred = has_one_layer ? file.layers.all().data() : inputs_.beauty_in(file);
    for (const InputFile* candidate : inputs_.files()) {
      // Only a layer's name falls back on the beauty: a letter that the mask lacks is a mistake.
      if (candidate != &file && component_of(look_.mask_channel) &&
          look_.mask_channel.find('.') == std::string::npos)
        break;
      const auto address =
          candidate->layers.channel(look_.mask_channel, candidate == &file ? preferred : nullptr);
      if (!address) continue;
      const ChannelRefs channels = thrice(inputs_.want(*candidate, *address));
      const std::string title =
          fmt::format("the channel {} of {}", look_.mask_channel, candidate->reader->path());
      if (look_.mask_as != MaskAs::light) return add_matte({channels}, {}, title);
      const SampleType type = candidate->reader->parts()[address->part].channels[address->channel].type;
      return add_light({channels, std::make_shared<Recolour>(ColourSpace{}, type, ColourSpace{})}, {}, title);
    }
    std::vector<std::string> names;
    for (const Part& part : file.reader->parts())
      std::ranges::transform(part.channels, std::back_inserter(names), &Channel::name);
    fail("{}: has no channel '{}'; its channels are {}", file.reader->path(), look_.mask_channel,
         list_names(names));
  }

  /// `is_emission` for a layer that is known to be light, however grey or dim it is.
  void add_mask(const FileLayer& mask, const Term& term, bool is_emission) {
    ChannelRefs channels = want_colour(inputs_, mask);
    const auto alpha = want_alpha(inputs_, mask);
    if (alpha) {
      source_.advice = "if the mask is in its alpha, use --mask-channel A";
      if (!source_.alpha) source_.alpha = {thrice(*alpha)};
    }
    bool is_light = look_.mask_as == MaskAs::light;
    if (look_.mask_as == MaskAs::automatic && !look_.mask_range) {
      const auto guess = [&] { return guess_mask(channels, inputs_.geometry().frame, pool_); };
      is_light = is_emission || (!mask.layer->is_grey() && inputs_.guesses().settle(guess) == MaskIs::light);
      channels = thrice(channels[1]);
    }
    // In the order of MaskAlpha.
    constexpr std::array uses{AlphaUse::as_stored, AlphaUse::straight, AlphaUse::none};
    if (is_light)
      return add_light(colour_input(inputs_, mask, look_, uses.at(static_cast<size_t>(look_.mask_alpha))),
                       term, mask.title());
    add_matte({channels, is_straight(mask) ? alpha : std::nullopt}, term, mask.title());
  }

  void add_light(const ColourInput& light, const Term& term, const std::string& title) {
    source_.terms.push_back(make_term(light, term));
    say("light", title + ", as emitted light", inputs_.mask() ? "--mask-as" : "--glow-layer");
  }

  void add_matte(WeightInput weight, const Term& term, const std::string& title) {
    weight.is_coverage = look_.mask_as == MaskAs::coverage;
    add_weight(weight, term);
    if (weight.is_coverage)
      return say("coverage", fmt::format("the beauty by the coverage in {}", title), "--mask-as");
    say("weight", fmt::format("the beauty times {}, as a matte", title), "--mask-as");
  }

  void add_weight(WeightInput weight, const Term& term) {
    if (!source_.alpha) source_.alpha = {thrice(weight.channels[1])};
    weight.range = look_.mask_range;
    uses_weight_ = true;
    SourceTerm& added =
        source_.terms.emplace_back(make_term(beauty_colour(inputs_, look_, source_.alpha_is_data), term));
    added.is_grey = added.is_grey && is_grey(weight.channels);
    added.matte = weight;
  }

  /// Objects take the place of the lights so far, which they pick out of; with none they pick out of the
  /// beauty.
  void pick(const ChosenObjects& objects) {
    const auto is_light = [](const SourceTerm& term) {
      return std::holds_alternative<std::monostate>(term.matte);
    };
    std::vector<SourceTerm> lights;
    std::ranges::copy_if(source_.terms, std::back_inserter(lights), is_light);
    std::erase_if(source_.terms, is_light);
    const std::string names =
        objects.groups.empty() ? "no object" : fmt::format("{}", fmt::join(objects.descriptions, " and "));
    if (lights.empty()) {
      lights.push_back(make_term(beauty_colour(inputs_, look_, source_.alpha_is_data), {}));
      say("objects", fmt::format("the beauty, in {}", names), "--glow-layer");
    } else {
      readings_.emplace_back("objects");
      descriptions_.back() += ", in " + names;
    }
    for (const ObjectGroup& group : objects.groups) {
      for (SourceTerm term : lights) {
        term.matte = group.objects;
        term.threshold = group.threshold.value_or(term.threshold);
        term.is_grey = term.is_grey && group.is_grey;
        source_.terms.push_back(std::move(term));
      }
    }
  }

  void add_specular(Term term) {
    const FileLayer layer = names_a_file(term.name) ? picture_in(inputs_.open_another(term.name))
                                                    : find_layer(term.name, "--specular");
    const ColourInput colour = colour_input(inputs_, layer, look_);
    term.threshold = term.threshold.value_or(look_.threshold.value_or(usual_threshold(layer)));
    source_.terms.push_back(make_term(colour, term));
    say("specular", fmt::format("{} above {}", layer.title(), *term.threshold), "--threshold");
  }

  Inputs& inputs_;
  const FileLayer& beauty_;
  const Look& look_;
  int frame_;
  ThreadPool& pool_;
  Source source_;
  bool uses_weight_ = false;
  std::vector<std::string_view> readings_;
  std::vector<std::string> descriptions_;
  std::string_view option_;
};

}  // namespace

Source choose_source(Inputs& inputs, const Look& look, int frame, ThreadPool& pool, Report& report) {
  return Chooser(inputs, look, frame, pool).choose(report);
}

}  // namespace glow
