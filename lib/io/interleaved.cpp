#include "io/interleaved.h"

#include <array>

#include "base/vectorised.h"

namespace glow {
namespace {

using Rows = std::array<std::byte*, 4>;

template <class Sample, size_t channels>
[[gnu::always_inline]] inline void shuffle(uint8_t* pixels, Rows rows, size_t width, bool into_rows) {
  auto* together = reinterpret_cast<Sample*>(pixels);
  const auto apart = [&](size_t c) { return reinterpret_cast<Sample*>(rows[c]); };
  if (into_rows) {
    GLOW_NO_OVERLAP
    for (size_t x = 0; x < width; ++x) {
      for (size_t c = 0; c < channels; ++c) apart(c)[x] = together[channels * x + c];
    }
    return;
  }
  GLOW_NO_OVERLAP
  for (size_t x = 0; x < width; ++x) {
    for (size_t c = 0; c < channels; ++c) together[channels * x + c] = apart(c)[x];
  }
}

/// For RGB and RGBA of one or two bytes a sample.
GLOW_VECTORISED void shuffle_row(uint8_t* pixels, size_t pixel_bytes, Rows rows, size_t width,
                                 bool into_rows) {
  switch (pixel_bytes) {
    case 3: return shuffle<uint8_t, 3>(pixels, rows, width, into_rows);
    case 4: return shuffle<uint8_t, 4>(pixels, rows, width, into_rows);
    case 6: return shuffle<uint16_t, 3>(pixels, rows, width, into_rows);
    default: return shuffle<uint16_t, 4>(pixels, rows, width, into_rows);
  }
}

}  // namespace

Interleaved::Interleaved(SampleType type, size_t channels, const Box& box)
    : type_(type), channels_(channels), box_(box), data_(allocate(bytes())) {}

Interleaved::Interleaved(const Part& part, Range rows)
    : Interleaved(part.channels[0].type, part.channels.size(), {part.data.x, rows}) {}

Interleaved Interleaved::of(std::span<const Plane> planes) {
  Interleaved pixels(planes[0].type(), planes.size(), planes[0].box());
  pixels.fill_from(planes);
  return pixels;
}

uint64_t Interleaved::bytes_for(const Part& part) {
  return part.data.area() * part.channels.size() * size_of(part.channels[0].type);
}

Strided Interleaved::channel(size_t index) const {
  return {data_.get() + index * size_of(type_), static_cast<ptrdiff_t>(pixel_bytes()),
          static_cast<ptrdiff_t>(row_bytes())};
}

void Interleaved::fill_from(std::span<const Plane> planes) const { copy(planes, false); }
void Interleaved::copy_to(std::span<const Plane> planes) const { copy(planes, true); }

void Interleaved::copy(std::span<const Plane> planes, bool into_planes) const {
  const Range rows = overlap(box_.y, planes[0].box().y);
  if (rows.empty()) return;
  if ((channels_ == 3 || channels_ == 4) && size_of(type_) <= 2) {
    for (int y = rows.begin; y < rows.end; ++y) {
      Rows apart{};
      for (size_t c = 0; c < channels_; ++c) apart[c] = planes[c].row(y).data();
      shuffle_row(row(y), pixel_bytes(), apart, box_.width(), into_planes);
    }
    return;
  }
  for (size_t c = 0; c < channels_; ++c) {
    Strided own = channel(c);
    own.first += (rows.begin - box_.y.begin) * own.down;
    into_planes ? copy_samples(own, planes[c].cropped(box_)) : copy_samples(planes[c].cropped(box_), own);
  }
}

std::vector<Plane> planes_from(std::span<const Interleaved> blocks, const Part& part,
                               std::span<const size_t> channels, Range rows) {
  std::vector<Plane> all;
  all.reserve(part.channels.size());
  for (const Channel& channel : part.channels)
    all.emplace_back(channel.type, Box{part.data.x, overlap(part.data.y, rows)});
  for (const Interleaved& block : blocks) block.copy_to(all);
  std::vector<Plane> wanted;
  for (const size_t channel : channels) wanted.push_back(all[channel]);
  return wanted;
}

}  // namespace glow
