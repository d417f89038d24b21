#include "job/glow_pass.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/machine.h"
#include "job/choose_source.h"

namespace glow {
namespace {

Plan plan_for(const Look& look, const Inputs& inputs, const Show& show, int frame, const Source& source) {
  Plan plan = make_plan(look, inputs.geometry(), frame,
                        show.kind == Show::Kind::octave ? std::optional(show.octave - 1) : std::nullopt);
  // A mask with no alpha is opaque.
  if (plan.blend == Blend::alpha_add && !source.alpha) plan.blend = Blend::add;
  require_memory(inputs.origin().path(), Engine::memory_needed(plan));
  return plan;
}

/// In the band's own rows of `channels`.
NonFiniteCounts count_in(Band& band, Range rows, const std::set<ChannelRef>& channels) {
  NonFiniteCounts counts;
  for (const ChannelRef& ref : channels) {
    const Plane& plane = band[ref];
    const NonFinite found = find_non_finite(plane.cropped({plane.box().x, ref.stream->own_rows(rows)}));
    if (found.count > 0) counts[ref.stream->reader().path()] += found;
  }
  return counts;
}

}  // namespace

GlowPass::GlowPass(Inputs& inputs, const Look& look, const Show& show, int frame, ThreadPool& pool,
                   Report& report)
    : inputs_(inputs),
      pool_(pool),
      show_(show),
      source_(choose_source(inputs, look, frame, pool, report)),
      beauty_(beauty_colour(inputs, look, !source_.is_in_alpha)),
      plan_(plan_for(look, inputs, show, frame, source_)),
      engine_(plan_) {
  const FileLayer& beauty = inputs.beauty();
  if (beauty.layer->alpha) alpha_ = inputs.want(*beauty.file, {beauty.layer->part, *beauty.layer->alpha});
}

int GlowPass::band_rows(int block_rows) const {
  // A multiple of the engine's strips where it can be, so that how files are stored does not change the
  // result.
  constexpr int tallest_for_alignment = 256;
  const int aligned = std::lcm(block_rows, strip_rows);
  return round_up(std::max(inputs_.block_rows(), strip_rows),
                  aligned <= tallest_for_alignment ? aligned : block_rows);
}

void GlowPass::spread(Report& report) {
  // Taller with a margin, so that fewer rows are decoded twice.
  const auto bands = cut(plan_.frame.y, band_rows(source_.margin() > 0 ? 2 * strip_rows : 1));
  NonFiniteCounts counts;
  pool_.in_order(bands.size(), [&](size_t i) -> Commit {
    Band band(bands[i].grown(source_.margin()));
    Commit deposit = engine_.gather(source_.read(band, bands[i]));
    std::set<ChannelRef> used = band.used();
    // The second pass sees all of those.
    for (const ChannelRef& channel : beauty_.channels) used.erase(channel);
    return [&counts, deposit = std::move(deposit), found = count_in(band, bands[i], used)] {
      deposit();
      add(counts, found);
    };
  });
  engine_.spread(pool_, show_.kind == Show::Kind::buffers);

  warn_of(counts, report);
  report.is_black = !engine_.has_light();
  if (report.is_black) {
    report.warnings.push_back(fmt::format("{}: the source is all black, so nothing glows{}{}",
                                          inputs_.files()[0]->reader->path(),
                                          source_.advice.empty() ? "" : "; ", source_.advice));
  }
}

Colour GlowPass::source_rows(Range rows) const {
  Band band(rows.grown(source_.margin()));
  return engine_.source(source_.read(band, rows));
}

Picture GlowPass::picture(Band& band, bool with_glow) const {
  const Range rows = band.rows();
  const Box box{plan_.frame.x, rows};
  const auto framed = [&](const Plane& plane) { return plane.framed(box); };
  Picture picture;
  if (alpha_) picture.alpha = framed(band[*alpha_]);
  if (with_glow || show_.kind == Show::Kind::glow || show_.kind == Show::Kind::octave)
    picture.glow = engine_.glow(rows);

  if (show_.kind != Show::Kind::result && show_.kind != Show::Kind::buffers) {
    picture.before = grey(Plane::zeros(SampleType::float32, box));
    picture.shown = show_.kind == Show::Kind::source ? source_rows(rows) : picture.glow;
    return picture;
  }

  picture.before = each_plane(beauty_.read_straight(band), framed);
  if (beauty_.alpha) {
    picture.straight = picture.before;
    picture.before =
        each_plane(picture.straight, [&](const Plane& plane) { return times_alpha(plane, picture.alpha); });
  }
  SourceBand source{rows};
  if (plan_.blend == Blend::conserve) {
    Band wider(rows.grown(source_.margin()));
    source = source_.read(source_.margin() > 0 ? wider : band, rows);
  }
  picture.shown = engine_.composite(picture.before, source);
  return picture;
}

NonFiniteCounts GlowPass::count_non_finite(Band& band) const {
  return count_in(band, band.rows(), {beauty_.channels.begin(), beauty_.channels.end()});
}

void add(NonFiniteCounts& total, const NonFiniteCounts& more) {
  for (const auto& [path, found] : more) total[path] += found;
}

void warn_of(const NonFiniteCounts& counts, Report& report) {
  for (const auto& [path, found] : counts) {
    report.warnings.push_back(
        fmt::format("{}: {} NaN or infinite sample{}, the first at {},{}; these emit no light", path,
                    found.count, found.count == 1 ? "" : "s", found.x, found.y));
  }
}

}  // namespace glow
