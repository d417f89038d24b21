#include "shot/find_images.h"

#include <fmt/ranges.h>

#include "base/os/machine.h"
#include "io/upright.h"
#include "render/pixels/effect_images.h"
#include "shot/frame_job.h"

namespace glow {
namespace {

/// The display window, in linear light.
RgbPlanes read_whole(const std::string& path, const std::optional<Primaries>& primaries) {
  const FileWatch watch(path);
  const auto stored = at_origin(open_image(path));
  const auto reader = upright(stored, stored->parts()[0].orientation);
  const InputFile file(reader);
  const Layer* layer = picture_in(file).layer;
  const Part& part = reader->parts()[layer->part];
  require_memory(path, 48 * part.display.area());

  std::vector<size_t> channels(layer->colour->begin(), layer->colour->end());
  if (layer->alpha && part.unassociated_alpha) channels.push_back(*layer->alpha);
  const std::vector<Plane> planes = reader->read(layer->part, channels, part.display.y);
  watch.check();
  return light_of_picture(path, planes, part.colour_space, part.display, primaries);
}

}  // namespace

void find_images(InputFiles& files, const Look& look, const GlowSettings& glow, const Geometry& geometry,
                 RenderContext& context, GlowPictures& pictures) {
  for (const Term& term : glow.source.speculars) {
    if (names_a_file(term.name))
      pictures.layers.emplace(term.name, files.picture(picture_in(files.open_another(term.name))));
  }
  if (glow.needs_depth() && names_a_file(glow.source.depth)) {
    const InputFile& file = files.open_another(glow.source.depth);
    const Layer* named = file.layers.depth(nullptr);
    const Layer& layer = named ? *named : *picture_in(file).layer;
    pictures.depth = files.picture(file, {layer.part, (*layer.colour)[0]}, glow.source.depth);
  }
  if (!glow.dirt.empty() && glow.dirt_strength > 0)
    pictures.dirt = files.picture(picture_in(files.open_another(glow.dirt, geometry.display)));

  // These are read again only if they have changed.
  const auto whole = [&](const std::string& path, const std::optional<Primaries>& primaries) {
    const std::string key =
        fmt::format("{} {} {}", path, file_version(path), primaries.value_or(Primaries{}));
    return context.images.get(key, 2 * look.glows.size(), [&] { return read_whole(path, primaries); });
  };
  pictures.images = effect_images(glow, geometry, whole);
}

}  // namespace glow
