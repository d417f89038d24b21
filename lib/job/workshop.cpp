#include "job/workshop.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/machine.h"
#include "engine/mattes.h"
#include "engine/samples.h"
#include "engine/survey.h"
#include "io/upright.h"
#include "job/frame_job.h"
#include "job/layer_inputs.h"

namespace glow {
namespace {

/// The display window, in linear light.
Colour read_whole(const std::string& path) {
  const auto stored = open_image(path);
  const auto reader = upright(stored, stored->parts()[0].orientation);
  const InputFile file(reader);
  const Layer* layer = picture_in(file).layer;
  const Part& part = reader->parts()[layer->part];
  require_memory(path, 48 * part.display.area());

  std::vector<size_t> channels(layer->colour->begin(), layer->colour->end());
  if (layer->alpha && part.unassociated_alpha) channels.push_back(*layer->alpha);
  const std::vector<Plane> planes = reader->read(layer->part, channels, part.display.y);
  const auto light = [&](const Plane& plane) {
    const Plane linear = Decoder(part.colour_space.curve, plane.type())(plane);
    return to_weight(planes.size() > 3 ? times_alpha(linear, planes[3]) : linear).framed(part.display);
  };
  const Colour colour = each_plane({planes[0], planes[1], planes[2]}, light);
  const Extremes extremes = extremes_of(colour);
  if (extremes.highest == 0) fail("{}: is all black, so it would spread no light", path);
  // Grey takes one spectrum, not three.
  return extremes.colourfulness == 0 ? grey(colour[1]) : colour;
}

}  // namespace

Workshop::Workshop(int threads) : pool(threads > 0 ? threads : usable_cores()) {}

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

Colour Workshop::image(const std::string& path) {
  constexpr size_t most_kept = 2;
  std::error_code error;
  const std::string key =
      fmt::format("{} {}", path, std::filesystem::last_write_time(path, error).time_since_epoch().count());
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(images_, [&](const auto& entry) { return entry.first == key; });
  if (found != images_.end()) return found->second;
  if (images_.size() == most_kept) images_.pop_front();
  return images_.emplace_back(key, read_whole(path)).second;
}

LensImages Workshop::lens_images(const Look& look) {
  return {look.kernel.empty() ? Colour{} : image(look.kernel),
          aperture_is_a_file(look) ? image(look.aperture)[1] : Plane{}};
}

}  // namespace glow
