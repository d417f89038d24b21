#include "render/memory/named_images.h"

#include <fmt/ranges.h>

#include "device/device.h"
#include "render/memory/pixel_stream.h"
#include "render/pixels/effect_images.h"

namespace glow {
namespace {

/// Of pixels that copy_of() has made.
Pixels moved_to(const Device& device, Pixels planar) {
  const auto bytes = static_cast<size_t>(planar.channel_stride * planar.channels);
  planar.first = device.upload(device_of(planar.first).download(planar.first, bytes), bytes);
  return planar;
}

}  // namespace

void NamedImages::add(const std::string& name, const Pixels& pixels) {
  images_[name] = moved_to(cpu_device(), copy_of(pixels));
}

const Pixels& NamedImages::find(const std::string& name) const {
  const auto found = images_.find(name);
  if (found == images_.end()) fail("{}: image files cannot be read here; give its pixels instead", name);
  return found->second;
}

RgbPlanes NamedImages::light_of(const std::string& name, const std::optional<Primaries>& primaries) const {
  const Pixels& pixels = find(name);
  const PixelStream stream(name, pixels, cpu_device());
  const Picture picture = stream.picture();
  std::vector<Plane> planes;
  for (const ChannelRef& ref : picture.colour) planes.push_back(pixels.plane(static_cast<int>(ref.channel)));
  if (picture.alpha && picture.is_straight) planes.push_back(pixels.plane(pixels.channels - 1));
  return light_of_picture(name, planes, picture.space, pixels.box, primaries);
}

void NamedImages::supply(MemoryJob& job, const Look& look, RenderContext& context) const {
  // With padding or cells the bands of a GPU's frame are on the host.
  const bool is_plain = !look.pad.is_wanted() && look.cells.count() == 1;
  const Device& device = is_plain ? device_of(job.beauty.first) : cpu_device();
  // The images of a batch share each stream of dirt.
  const auto streams = std::make_shared<std::map<std::string, PixelStream>>();
  job.find_images = [&, this, streams](const GlowSettings& glow, const Geometry& geometry,
                                       GlowPictures& pictures) {
    if (!glow.dirt.empty() && glow.dirt_strength > 0) {
      const Pixels& own = find(glow.dirt);
      const Pixels dirt = device.is_cpu()
                              ? own
                              : on_gpu_.get(glow.dirt, images_.size(), [&] { return moved_to(device, own); });
      pictures.dirt =
          streams->try_emplace(glow.dirt, glow.dirt, dirt, device, geometry.display).first->second.picture();
    }
    pictures.images = effect_images(glow, geometry, [&](const std::string& name, const auto& primaries) {
      return context.images.get(fmt::format("{} {}", name, primaries.value_or(Primaries{})),
                                2 * look.glows.size(), [&] { return light_of(name, primaries); });
    });
  };
}

}  // namespace glow
