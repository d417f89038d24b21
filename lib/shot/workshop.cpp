#include "shot/workshop.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "base/os/machine.h"
#include "io/upright.h"
#include "render/mattes.h"
#include "render/samples.h"
#include "render/survey.h"
#include "shot/frame_job.h"
#include "shot/layer_inputs.h"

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
  const RgbPlanes codes{planes[0], planes[1], planes[2]};
  // A conversion would leave grey a rounding error away from being so.
  const bool has_colour = extremes_of(of_one_type(codes)).colourfulness > 0;
  const Recolour decode(part.colour_space, planes[0].type(),
                        {.primaries = has_colour ? primaries : std::nullopt});
  const RgbPlanes colour = each_plane(decode(codes), [&](const Plane& linear) {
    return to_weight(planes.size() > 3 ? times_alpha(linear, planes[3]) : linear).framed(part.display);
  });
  const Extremes extremes = extremes_of(colour);
  if (extremes.highest == 0) fail("{}: is all black, so it would spread no light", path);
  // Grey takes one spectrum, not three.
  return extremes.colourfulness == 0 ? grey(colour[1]) : colour;
}

}  // namespace

Workshop::Workshop(int threads) : pool(affordable_threads(threads > 0 ? threads : usable_cores())) {}

std::shared_future<const Device*> Workshop::device(const DeviceChoice& choice) {
  const std::scoped_lock lock(mutex_);
  auto& device = devices_[choice.automatic ? "auto" : DeviceInfo{choice.kind, choice.index}.id()];
  if (device.valid()) return device;
  const bool is_cpu = choice.kind == DeviceKind::cpu && !choice.automatic;
  return device = std::async(is_cpu ? std::launch::deferred : std::launch::async, [choice] {
           try {
             return &open_device(choice);
           } catch (const Error& error) {
             throw Error(Error::Kind::device, error.what());
           }
         });
}

RgbPlanes Workshop::image(const std::string& path, const std::optional<Primaries>& primaries) {
  constexpr size_t most_kept = 2;
  const std::string key = fmt::format("{} {} {}", path, file_version(path), primaries.value_or(Primaries{}));
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(images_, [&](const auto& entry) { return entry.first == key; });
  if (found != images_.end()) return found->second;
  if (images_.size() == most_kept) images_.pop_front();
  return images_.emplace_back(key, read_whole(path, primaries)).second;
}

LensImages Workshop::lens_images(const Look& look, const Primaries& primaries) {
  return {look.kernel.empty() ? RgbPlanes{} : image(look.kernel, primaries),
          aperture_is_a_file(look) ? image(look.aperture, std::nullopt)[1] : Plane{}};
}

}  // namespace glow
