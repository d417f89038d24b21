#include "render/band.h"

#include "device/device.h"
#include "render/pixels/samples.h"

namespace glow {

const Plane& Band::operator[](const ChannelRef& ref) {
  used_.insert(ref);
  if (!planes_.contains(ref)) {
    for (auto& [channel, plane] : ref.stream->read(rows_, ref.channel))
      planes_.try_emplace({ref.stream, channel}, std::move(plane));
  }
  return planes_[ref];
}

std::optional<Pixels> Band::interleaved(const ChannelRefs& refs) {
  const Stream* stream = refs[0].stream;
  auto pixels = refs == ChannelRefs{{{stream, 0}, {stream, 1}, {stream, 2}}} ? stream->interleaved(rows_)
                                                                             : std::nullopt;
  if (pixels) used_.insert(refs.begin(), refs.end());
  return pixels;
}

std::optional<Content> Band::content_of(const Stream& stream) {
  const auto pixels = stream.interleaved(rows_);
  if (!pixels) return std::nullopt;
  if (!contents_.contains(&stream)) contents_[&stream] = glow::content_of(*pixels);
  return contents_[&stream];
}

const std::set<uint32_t>& Band::ids_in(const ChannelRef& ref) {
  const auto [entry, is_new] = ids_.try_emplace(ref);
  const Plane ids = is_new ? id_bits((*this)[ref]) : Plane{};
  for (int y = ids.box().y.begin; y < ids.box().y.end; ++y) {
    const auto row = ids.row<const uint32_t>(y);
    for (size_t x = 0; x < row.size(); ++x) {
      if (x == 0 || row[x] != row[x - 1]) entry->second.insert(row[x]);
    }
  }
  return entry->second;
}

Plane id_bits(const Plane& plane) {
  return cpu_device().fetch(plane.type() == SampleType::uint32 ? plane : to_float(plane));
}

}  // namespace glow
