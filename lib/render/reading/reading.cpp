#include "render/reading/reading.h"

#include <fmt/ranges.h>

#include "image/part.h"
#include "render/reading/choose_source.h"
#include "render/reading/pixel_facts.h"

namespace glow {
namespace {

/// An alpha of 1 wherever there is a picture.
class SolidAlpha final : public Stream {
 public:
  explicit SolidAlpha(const Box& picture)
      : Stream({}), row_(Plane::filled(1, {picture.x, {0, 1}})), picture_(picture) {}

  std::map<size_t, Plane> read(Range rows, size_t channel) const override {
    return {{channel, Plane(row_.type(), {picture_.x, overlap(picture_.y, rows)}, row_.memory(), 0)}};
  }

 private:
  Plane row_;
  Box picture_;
};

void add_once(std::vector<std::string>& list, const std::string& text) {
  if (!std::ranges::contains(list, text)) list.push_back(text);
}

bool is_cut_out(std::optional<AlphaIs> alpha) {
  return alpha == AlphaIs::cut_out || alpha == AlphaIs::hiding;
}

/// What the beauty's alpha is to one glow. Absent where that makes no difference.
std::optional<AlphaIs> alpha_for(const GlowSettings& glow, const GlowPictures& own,
                                 const ReadingScope& scope) {
  const Pictures& pictures = scope.pictures;
  const Picture& beauty = pictures.beauty;
  const bool is_source = has_only_the_beauty(glow.source, own);
  if (is_source && glow.source.glow_in_alpha) {
    if (!beauty.alpha) fail("{}: has no alpha to be the glow map; give a MASK", beauty.title);
    return AlphaIs::glow_map;
  }
  const bool decides_the_edge =
      glow.source.full_frame && glow.edge == Edge::automatic && pictures.mask_name.empty();
  if (!beauty.alpha || (!is_source && !decides_the_edge)) return std::nullopt;
  const AlphaIs alpha = scope.guesses.settle(
      [&] { return guess_alpha(beauty, pictures.may_be_glow_map, pictures.geometry.frame, scope.pool); });
  return is_source || is_cut_out(alpha) ? std::optional(alpha) : std::nullopt;
}

void note_alpha(std::optional<AlphaIs> alpha, const Picture& beauty, Report& report) {
  if (alpha == AlphaIs::hiding)
    add_once(
        report.notes,
        fmt::format("{}: a picture lies hidden under its alpha; if that is a glow map, use --glow-in-alpha",
                    beauty.title));
  if (alpha == AlphaIs::data)
    add_once(report.notes,
             fmt::format("{}: its alpha goes far outside 0 to 1, so it is taken as data", beauty.title));
}

/// Where nothing is clear, a glow that goes behind the picture cannot be seen.
void warn_if_hidden(const ReadingScope& scope, Report& report) {
  const Pictures& pictures = scope.pictures;
  if (scope.look.blend != Blend::behind || scope.look.pad.is_wanted()) return;
  // A GPU is not waited for, merely to warn.
  const auto& alpha = pictures.beauty.alpha;
  if (!alpha || (!pictures.is_on_gpu && is_opaque(*alpha, pictures.geometry.frame, scope.pool)))
    report.warnings.push_back(fmt::format("{}: is opaque, so it hides all the glow behind it; add --pad auto",
                                          pictures.beauty.title));
}

InputId holdout_input(const Picture& matte, const ReadingScope& scope) {
  const auto guess = [&] {
    return is_opaque(*matte.alpha, scope.pictures.geometry.frame, scope.pool) ? ProtectIs::grey
                                                                              : ProtectIs::alpha;
  };
  const bool is_alpha = matte.alpha && scope.guesses.settle(guess) == ProtectIs::alpha;
  return scope.table.weight(
      {.channels = grey(is_alpha ? *matte.alpha : matte.colour[1]), .must_be_a_matte = matte.title});
}

/// Of objects that are chosen with no gains or thresholds.
InputId objects_input(const ObjectSet& set, InputTable& table) {
  return table.objects(set, set.gains.begin()->second);
}

std::vector<InputId> excluded_inputs(const GlowPictures& pictures, InputTable& table) {
  std::vector<InputId> inputs;
  inputs.reserve(pictures.excluded.size());
  for (const ObjectSet& set : pictures.excluded) inputs.push_back(objects_input(set, table));
  return inputs;
}

bool has_no_use_for_a_mask(const GlowSettings& glow) {
  return glow.source.ignores_masks() && glow.source.excluded.empty() && !glow.needs_depth();
}

void describe(const std::vector<ChosenSource>& sources, Report& report) {
  std::vector<std::string> readings;
  std::vector<std::string> descriptions;
  for (size_t glow = 0; const ChosenSource& source : sources) {
    for (const std::string& reading : source.readings) add_once(readings, reading);
    for (const std::string& warning : source.warnings) add_once(report.warnings, warning);
    descriptions.push_back(fmt::format("of glow {} is {}", ++glow, source.description));
  }
  report.reading = fmt::format("{}", fmt::join(readings, "+"));
  const bool is_one =
      std::ranges::count(sources, sources[0].description, &ChosenSource::description) == std::ssize(sources);
  report.source = is_one ? "the source is " + sources[0].description
                         : fmt::format("the source {}", fmt::join(descriptions, "; that "));
}

}  // namespace

void Reading::pad(int pixels) {
  const int64_t added = 2 * int64_t{pixels};
  checked_window(beauty().channels[0].stream->facts().name + " with its padding", 0, 0,
                 canvas.data.width() + added * canvas.cells.columns - 1,
                 canvas.data.height() + added * canvas.cells.rows - 1);
  canvas.padding = geometry.padding = pixels;
  geometry.frame = canvas.cell().place;
}

Reading read_pictures(const Pictures& pictures, const Look& look, int frame, Guesses& guesses,
                      ThreadPool& pool, Report& report) {
  const Picture& beauty = pictures.beauty;
  InputTable table(beauty, look.space);
  Reading reading{
      .canvas = pictures.canvas(look),
      .geometry = pictures.cell_geometry(look),
      .alpha = beauty.alpha,
      .is_grey = !look.traits().has_colour,
      .block_rows = pictures.block_rows,
      .is_on_gpu = pictures.is_on_gpu,
      .source_name = pictures.mask_name.empty() ? beauty.colour[0].stream->facts().name : pictures.mask_name};

  if (!beauty.alpha && look.needs_shape()) {
    reading.solid_alpha = std::make_shared<SolidAlpha>(pictures.geometry.frame);
    reading.alpha = {reading.solid_alpha.get(), 0};
  }
  const ReadingScope scope{pictures, look, frame, reading.alpha, table, guesses, pool};

  // First for every glow, because the beauty's colour depends on it.
  std::vector<std::optional<AlphaIs>> alphas;
  for (size_t i = 0; i < look.glows.size(); ++i) {
    const auto alpha = alphas.emplace_back(alpha_for(look.glows[i], pictures.glows[i], scope));
    reading.alpha_is_data = reading.alpha_is_data || alpha == AlphaIs::glow_map || alpha == AlphaIs::data;
    if (!look.glows[i].source.full_frame) note_alpha(alpha, beauty, report);
  }
  Wiring& wiring = reading.wiring;
  wiring.beauty = table.colour(
      beauty, reading.alpha_is_data ? InputTable::AlphaUse::none : InputTable::AlphaUse::as_stored);

  std::vector<ChosenSource> sources;
  for (size_t i = 0; i < look.glows.size(); ++i) {
    const GlowSettings& glow = look.glows[i];
    const GlowPictures& own = pictures.glows[i];
    const ChosenSource& source = sources.emplace_back(
        choose_source(glow.source, own, wiring.beauty, alphas[i] == AlphaIs::glow_map, scope));
    wiring.glows.push_back(
        {.terms = source.terms,
         .recover = source.recover,
         .alpha = source.alpha,
         .excluded = excluded_inputs(own, table),
         .depth = own.depth ? std::optional(table.weight({own.depth->colour})) : std::nullopt,
         .dirt = own.dirt ? std::optional(table.colour(*own.dirt)) : std::nullopt,
         .images = own.images,
         .is_cut_out = is_cut_out(alphas[i]) || glow.source.silhouette || look.pad.is_wanted()});
    if (own.depth) reading.depth_channels.insert(own.depth->colour[0]);
    reading.is_grey = reading.is_grey && source.is_grey;
    reading.advice_if_black.push_back(source.advice_if_black);
  }
  if (pictures.holdout) wiring.holdout = holdout_input(*pictures.holdout, scope);

  if (const auto& objects = pictures.held_out_objects) wiring.holdout = objects_input(*objects, table);
  if (look.blend == Blend::behind) wiring.cover = table.weight({grey(*reading.alpha)});
  warn_if_hidden(scope, report);
  describe(sources, report);
  if (!pictures.mask_name.empty() && !pictures.held_out_objects &&
      std::ranges::all_of(look.glows, has_no_use_for_a_mask))
    report.warnings.push_back(fmt::format("with --{} the mask is not used",
                                          look.glows[0].source.silhouette ? "silhouette" : "full-frame"));
  wiring.input_count = table.inputs.size();
  reading.inputs = std::move(table.inputs);
  reading.pad(look.pad.pixels);
  return reading;
}

}  // namespace glow
