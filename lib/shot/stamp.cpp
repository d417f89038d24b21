#include "shot/stamp.h"

#include <algorithm>

#include "base/error.h"
#include "io/reader.h"
#include "look/look_file.h"

namespace glow {
namespace {

/// FNV-1a, which unlike std::hash is the same in every build.
uint64_t hash_of(std::string_view text) {
  uint64_t hash = 0xcbf2'9ce4'8422'2325;
  for (const char letter : text) hash = (hash ^ static_cast<uint8_t>(letter)) * 0x100'0000'01b3;
  return hash;
}

/// For an EXR from a release that recorded its look but no stamp. That release had no automatic edge and no
/// recovery, so what it recorded for those defaults is mirror and 0.
bool records(const std::string& text, Look look) {
  for (GlowSettings& glow : look.glows) {
    if (glow.edge == Edge::automatic) glow.edge = Edge::mirror;
    glow.source.recover = glow.source.recover.value_or(0);
  }
  return to_look_file(parse_look_file(text, look_attribute).look) == to_look_file(look);
}

bool is_done(const FrameJob& job, const std::string& path, std::vector<std::string>& warnings) {
  try {
    const auto file = open_image(path);
    const std::vector<Part>& parts = file->parts();
    const std::string stamp = stamp_for(job, path);
    if (std::ranges::any_of(parts, [](const Part& part) { return !part.metadata.stamp.empty(); }))
      return std::ranges::any_of(parts, [&](const Part& part) { return part.metadata.stamp == stamp; });
    for (const Part& part : parts) {
      if (const auto look = part.text.find(std::string(look_attribute)); look != part.text.end())
        return records(look->second, job.look);
    }
    warnings.push_back(lacks_stamp_warning(path));
    return true;
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::memory) throw;
    return false;
  }
}

}  // namespace

std::string stamp_for(const FrameJob& job, const std::string& output, std::string_view more) {
  const Format& format = job.format_of(output);
  const Show show = output == job.glow_out ? Show{Show::Kind::glow} : job.show;
  std::string text =
      fmt::format("{} {} {:?} {:?} {} {:?} {}", static_cast<int>(show.kind), show.octave, job.protect,
                  job.beauty_layer, job.fit_mask, job.colour_space, static_cast<int>(job.alpha));
  for (const Look& look : job.looks()) text += look_at_frame(look, job.frame.value_or(0));
  text += format.is_exr() ? "\nlayer " + job.add_layer : "\nview " + job.viewing.view;
  // Only where they are set, so that other outputs keep the stamps that they have.
  if (const auto& [view, display, look, exposure] = job.viewing;
      !format.is_exr() && (!display.empty() || !look.empty() || exposure != 0))
    text += fmt::format(" {:?} {:?} {}", display, look, exposure);
  if (job.assumed.padding) text += fmt::format("\npad {}", *job.assumed.padding);
  if (job.type && format.holds(*job.type)) text += name_of(*job.type);
  if (job.compression && format.find_codec(job.compression->name))
    text += fmt::format("\n{}:{}", job.compression->name, job.compression->level.value_or(-1));
  return fmt::format("{:016x}", hash_of(text.append(more)));
}

std::string lacks_stamp_warning(const std::string& path) {
  return fmt::format("{}: does not say what made it, and is left as it is", path);
}

bool is_done(const FrameJob& job, std::vector<std::string>& warnings) {
  return std::ranges::all_of(job.files_written(), [&](const std::string& path) {
    return job.sinks.contains(path) || is_done(job, path, warnings);
  });
}

}  // namespace glow
