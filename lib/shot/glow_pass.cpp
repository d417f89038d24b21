#include "shot/glow_pass.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "base/os/machine.h"
#include "render/survey.h"
#include "shot/choose_source.h"
#include "shot/choose_veil.h"
#include "shot/layer_inputs.h"

namespace glow {
namespace {

/// NaN and infinite samples, by file.
using NonFiniteCounts = std::map<std::string, NonFinite>;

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

/// A GPU takes a while to start, which is time to decode in.
const Device& await_device(const DeviceChoice& choice, const Inputs& inputs, Workshop& workshop,
                           Report& report) {
  const auto starting = workshop.device(choice);
  const auto is_ready = [&] {
    return starting.wait_for(std::chrono::seconds(0)) != std::future_status::timeout;
  };
  if (!is_ready()) inputs.read_ahead(workshop.pool, is_ready);
  const DeviceInfo& info = info_of(*starting.get());
  report.device = info.id();
  if (info.index) report.notes.push_back(fmt::format("the device is {}, {}", info.id(), info.name));
  if (!info.index && choice.automatic)
    report.notes.emplace_back("the device is the CPU: no GPU works here (see glowtool devices)");
  return *starting.get();
}

Plan plan_for(const Look& look, const Inputs& inputs, const LensImages& images, const Show& show, int frame,
              const Source& source) {
  Geometry geometry = inputs.geometry();
  geometry.is_cut_out = source.is_cut_out;
  Plan plan = make_plan(look, geometry, images, frame,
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
    NonFinite found = find_non_finite(plane.cropped({plane.box().x, ref.stream->own_rows(rows)}));
    found.x += ref.stream->stored_display().x.begin;
    found.y += ref.stream->stored_display().y.begin;
    if (found.count > 0) counts[ref.stream->reader().path()] += found;
  }
  return counts;
}

}  // namespace

GlowPass::GlowPass(Inputs& inputs, const FrameJob& job, const Look& look, const Show& show,
                   Workshop& workshop, Report& report)
    : inputs_(inputs),
      workshop_(workshop),
      show_(show),
      source_(choose_source(inputs, look, job.frame.value_or(0), workshop.pool, report)),
      veil_(choose_veil(inputs, look, job.protect, workshop.pool)),
      beauty_(beauty_colour(inputs, look, source_.alpha_is_data)),
      plan_(plan_for(look, inputs, workshop.lens_images(look, inputs.geometry().primaries), show,
                     job.frame.value_or(0), source_)),
      device_(await_device(job.device, inputs, workshop, report)) {
  const FileLayer& beauty = inputs.beauty();
  if (beauty.layer->alpha) alpha_ = inputs.want(*beauty.file, {beauty.layer->part, *beauty.layer->alpha});
}

int GlowPass::band_rows(int block_rows) const {
  // A multiple of the engine's strips where it can be, so that how files are stored does not change the
  // result.
  constexpr int tallest_for_alignment = 256;
  const int aligned = std::lcm(block_rows, strip_rows);
  return round_up(std::max(inputs_.block_rows(), Engine::band_rows(device_)),
                  aligned <= tallest_for_alignment ? aligned : block_rows);
}

uint64_t GlowPass::memory_needed(int block_rows) const {
  constexpr uint64_t working_bytes_a_pixel = 48;
  const int rows = std::min(band_rows(block_rows) * workshop_.pool.size(), plan_.frame.height());
  return inputs_.memory_needed(rows) + Engine::memory_needed(plan_) +
         working_bytes_a_pixel * plan_.frame.width() * rows;
}

void GlowPass::spread(Report& report) {
  engine_.emplace(plan_, device_);
  // Taller with a margin, so that fewer rows are decoded twice.
  const auto bands = cut(plan_.frame.y, band_rows(source_.margin() > 0 ? 2 * strip_rows : 1));
  NonFiniteCounts counts;
  workshop_.pool.in_order(bands.size(), [&](size_t i) -> Commit {
    Band band(bands[i].grown(source_.margin()));
    Commit deposit = engine_->gather(source_.read(band, bands[i]));
    std::set<ChannelRef> used = band.used();
    // The second pass sees all of those.
    for (const ChannelRef& channel : beauty_.channels) used.erase(channel);
    return [&counts, deposit = std::move(deposit), found = count_in(band, bands[i], used)] {
      deposit();
      add(counts, found);
    };
  });
  report.is_black = !engine_->has_light();
  engine_->spread(workshop_.pool, workshop_.spectra, show_.kind == Show::Kind::buffers);

  warn_of(counts, report);
  if (report.is_black) {
    report.warnings.push_back(fmt::format("{}: the source is all black, so nothing glows{}{}",
                                          inputs_.files()[0]->reader->path(),
                                          source_.advice.empty() ? "" : "; ", source_.advice));
  }
}

RgbPlanes GlowPass::source_rows(Range rows) const {
  Band band(rows.grown(source_.margin()));
  return engine_->source(source_.read(band, rows));
}

Picture GlowPass::picture(Band& band, bool with_glow) const {
  const Range rows = band.rows();
  const Box box{plan_.frame.x, rows};
  const auto framed = [&](const Plane& plane) { return plane.framed(box); };
  SourceBand source{rows};
  veil_.read(band, box, source);
  Picture picture;
  if (alpha_) picture.alpha = framed(band[*alpha_]);
  if (with_glow || show_.kind == Show::Kind::glow || show_.kind == Show::Kind::octave)
    picture.glow = engine_->glow(source);

  if (show_.kind != Show::Kind::result && show_.kind != Show::Kind::buffers) {
    picture.before = grey(Plane::zeros(SampleType::float32, box));
    picture.shown = show_.kind == Show::Kind::source ? source_rows(rows) : picture.glow;
    return picture;
  }

  picture.before = each_plane(beauty_.read_own(band), framed);
  if (beauty_.is_straight() && !is_opaque(picture.alpha, 0)) {
    picture.straight = picture.before;
    picture.before =
        each_plane(picture.straight, [&](const Plane& plane) { return times_alpha(plane, picture.alpha); });
  }
  if (plan_.blend == Blend::conserve) {
    Band wider(rows.grown(source_.margin()));
    source.emitters = source_.read(source_.margin() > 0 ? wider : band, rows).emitters;
  }
  picture.shown = engine_->composite(picture.before, source);
  return picture;
}

void GlowPass::for_each_band(int block_rows, Report& report, const std::function<Commit(Band&)>& task) const {
  inputs_.stop_keeping();
  const auto bands = cut(plan_.frame.y, band_rows(block_rows));
  NonFiniteCounts counts;
  workshop_.pool.in_order(bands.size(), [&](size_t i) -> Commit {
    Band band(bands[i]);
    return [&counts, commit = task(band),
            found = count_in(band, bands[i], {beauty_.channels.begin(), beauty_.channels.end()})] {
      if (commit) commit();
      add(counts, found);
    };
  });
  warn_of(counts, report);
}

}  // namespace glow
