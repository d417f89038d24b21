#include "render/memory/pixel_stream.h"

#include "device/device.h"
#include "kernels.h"
#include "render/pixels/survey.h"

namespace glow {
namespace {

void copy_on_gpu(const Pixels& from, const Pixels& to) {
  constexpr std::array by_size{kernels::restride_uint8, kernels::restride_uint16, kernels::restride_uint32};
  from.first.gpu->run(by_size.at(size_of(from.type) / 2), {.input = bits(from), .output = bits(to)});
}

/// A view of the samples where that will do, and else a copy.
Plane plane_of(const Pixels& channel) {
  if (channel.is_planar()) return channel.plane(0);
  Plane plane = device_of(channel.first).plane(channel.type, channel.stacked_box());
  channel.first.gpu ? copy_on_gpu(channel, Pixels::of(plane, channel.images)) : unpack(channel, {&plane, 1});
  return plane;
}

}  // namespace

void copy_pixels(const Pixels& from, const Pixels& to) {
  if (from.first.gpu) return copy_on_gpu(from, to);
  for (int c = 0; c < from.channels; ++c)
    pack(std::array{plane_of(from.slice({c, c + 1}))}, to.slice({c, c + 1}));
}

Pixels copy_of(const Pixels& pixels) {
  Pixels copy = pixels;
  copy.pixel_stride = size_of(pixels.type);
  copy.row_stride = copy.pixel_stride * pixels.box.width();
  copy.channel_stride = copy.row_stride * pixels.box.height();
  const ptrdiff_t image_bytes = copy.channel_stride * pixels.channels;
  // A batch that repeats one image still does.
  const int distinct = pixels.image_stride == 0 ? 1 : pixels.images;
  copy.image_stride = distinct == 1 ? 0 : image_bytes;
  copy.first = device_of(pixels.first).allocate(image_bytes * distinct);
  for (int i = 0; i < distinct; ++i)
    copy_pixels(pixels.some_images({i, i + 1}), copy.some_images({i, i + 1}));
  return copy;
}

ColourSpace usual_space(SampleType type) { return is_coded(type) ? srgb_space() : ColourSpace{}; }

void store(std::span<const Plane> planes, const Pixels& pixels) {
  if (!pixels.first.gpu) return pack(planes, pixels);
  for (int c = 0; c < pixels.channels; ++c)
    copy_on_gpu(Pixels::of(pixels.first.gpu->fetch(planes[c]), pixels.images),
                pixels.rows(planes[c].box().y).slice({c, c + 1}));
}

// A GPU takes the whole image as one band.
PixelStream::PixelStream(const std::string& name, const Pixels& pixels, const Device& device,
                         const std::optional<Box>& display)
    : Stream({.name = name,
              .block_rows = pixels.first.gpu ? pixels.stacked_box().height() : 1,
              .fit = display ? Fit::stretched_to_each_cell : Fit::beauty}),
      pixels_(pixels),
      is_read_in_place_(!display && !is_coded(pixels.type) &&
                        (pixels.first.gpu ? pixels.first.gpu == &device && pixels.channels >= 3
                                          : device.is_cpu() && is_interleaved_colour())) {
  if (display && *display != pixels.box) stretch(pixels.box, *display);
}

Picture PixelStream::picture(const std::optional<ColourSpace>& space) const {
  const auto channels = static_cast<size_t>(pixels_.channels);
  const bool has_codes = is_coded(pixels_.type);
  return {.title = facts().name,
          .colour = channels < 3 ? grey(ChannelRef{this, 0}) : ChannelRefs{{{this, 0}, {this, 1}, {this, 2}}},
          .alpha = channels % 2 == 0 ? std::optional<ChannelRef>({this, channels - 1}) : std::nullopt,
          .type = pixels_.type,
          .bits = has_codes ? 8 * size_of(pixels_.type) : 0,
          .space = space.value_or(usual_space(pixels_.type)),
          .is_straight = has_codes,
          .area = pixels_.stacked_box().area()};
}

Picture PixelStream::channel(const std::string& name) const {
  constexpr std::array<std::string_view, 4> by_count{"Y", "Y|A", "R|G|B", "R|G|B|A"};
  const std::string_view names = by_count.at(pixels_.channels - 1);
  const size_t place = lower(names).find(lower(name));
  if (name.size() != 1 || place % 2 != 0)
    fail("{}: has no channel '{}'; its channels are {}", facts().name, name, names);
  return {.title = fmt::format("the channel {} of {}", name, facts().name),
          .colour = grey(ChannelRef{this, place / 2}),
          .type = pixels_.type};
}

bool PixelStream::is_interleaved_colour() const {
  return !pixels_.first.gpu && pixels_.channels >= 3 && pixels_.is_interleaved();
}

std::optional<Pixels> PixelStream::interleaved(Range rows) const {
  return is_read_in_place_ ? std::optional(pixels_.rows(rows)) : std::nullopt;
}

std::map<size_t, Plane> PixelStream::read(Range rows, size_t channel) const {
  const Pixels band = pixels_.rows(rows_to_read(rows));
  if (band.box.empty()) return {{channel, Plane(band.type, {})}};
  // Where the colour is read in place, only the alpha is wanted here.
  if (!is_interleaved_colour() || (channel == 3 && is_read_in_place_))
    return {{channel, plane_of(band.slice(Range{0, 1}.moved(static_cast<int>(channel))))}};

  // Most of an emission pass is black, and finding that out is far quicker than unpacking it.
  if (channel < 3 && !is_coded(band.type) && content_of(band).lit.empty()) {
    const Plane black = Plane::black(band.type, band.box);
    return {{0, black}, {1, black}, {2, black}};
  }
  std::vector<Plane> planes;
  std::map<size_t, Plane> by_channel;
  for (int c = 0; c < band.channels; ++c) by_channel[c] = planes.emplace_back(band.type, band.box);
  unpack(band, planes);
  return by_channel;
}

}  // namespace glow
