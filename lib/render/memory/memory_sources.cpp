#include "render/memory/memory_sources.h"

#include "render/steps.h"

namespace glow {
namespace {

GlowPictures pictures_for(const SourceSettings& source, const MemoryJob& job, const PixelStream& beauty,
                          const std::optional<PixelStream>& mask) {
  GlowPictures pictures;
  if (!source.excluded.empty()) fail("--exclude: only files have a Cryptomatte");
  if (source.ignores_masks()) return pictures;
  if (!source.cryptos.empty()) fail("--crypto: only files have a Cryptomatte");
  if (!source.ids.empty()) {
    if (!mask) fail("--id: needs a mask that holds the objects' numbers");
    pictures.index_pass = mask->picture();
    pictures.index_pass_name = mask_name;
  }
  if (!source.mask_channel.empty()) {
    pictures.mask = (mask ? *mask : beauty).channel(source.mask_channel);
    pictures.mask_kind = GlowPictures::MaskKind::channel;
  } else if (mask && source.ids.empty()) {
    pictures.mask = mask->picture(job.space_of(*job.mask));
  }
  return pictures;
}

}  // namespace

MemorySources::MemorySources(MemoryJob own_job, const Look& look, const Device& device, const Guesses& given,
                             ThreadPool& pool)
    : job(std::move(own_job)),
      guesses(given),
      report{.device = device.info().id()},
      beauty_(beauty_name, job.beauty, device) {
  if (job.mask) mask_.emplace(mask_name, *job.mask, device);
  if (job.depth) depth_.emplace(depth_name, job.depth->slice({0, 1}), device);
  if (job.holdout) holdout_.emplace(holdout_name, *job.holdout, device);
  Pictures pictures{.geometry = {job.beauty.stacked_box(), job.beauty.stacked_box()},
                    .beauty = beauty_.picture(job.space),
                    .may_be_glow_map = !is_coded(job.beauty.type),
                    .mask_name = mask_ ? mask_name : "",
                    .block_rows = beauty_.facts().block_rows,
                    .is_on_gpu = job.beauty.first.gpu != nullptr};
  pictures.geometry.primaries = pictures.beauty.space.gamut();
  for (const GlowSettings& glow : look.glows) {
    pictures.glows.push_back(pictures_for(glow.source, job, beauty_, mask_));
    if (job.find_images) job.find_images(glow, pictures.cell_geometry(look), pictures.glows.back());
    if (!glow.needs_depth()) continue;
    if (depth_) pictures.glows.back().depth = depth_->picture();
    if (!pictures.glows.back().depth) fail("the look needs depth, and none is given");
  }
  if (holdout_) pictures.holdout = holdout_->picture();
  reading = read_pictures(pictures, look, job.frame.value_or(0), guesses, pool, report);
  if (depth_ && reading.depth_channels.empty())
    report.warnings.emplace_back("the depth is not used without --depth-range or --perspective");
}

void MemorySources::check_holdout(ThreadPool& pool) {
  if (!holdout_) return;
  auto& matte = std::get<WeightInput>(reading.inputs[*reading.wiring.holdout]);
  const std::vector<Range> bands = strips_of(job.beauty.stacked_box().y, device_of(job.beauty.first));
  pool.for_each(bands.size(), [&](size_t i) {
    Band band(bands[i]);
    matte.read(band);
  });
  matte.must_be_a_matte.clear();
}

}  // namespace glow
