#include "io/labels/to_rgb.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "io/interleaved.h"
#include "io/labels/icc.h"

namespace glow {
namespace {

using Model = Part::Model;
constexpr uint32_t top = 65'535;

size_t colour_count(const Part& part) {
  if (part.model == Model::cmyk) return 4;
  return part.is_grey() ? 1 : 3;
}

/// Codes of eight bits as sixteen, or the reverse.
Plane with_depth(const Plane& plane, SampleType type) {
  if (plane.type() == type) return plane;
  Plane result(type, plane.box());
  for (int y = plane.box().y.begin; y < plane.box().y.end; ++y) {
    if (type == SampleType::uint16) {
      std::ranges::transform(plane.row<uint8_t>(y), result.row<uint16_t>(y).begin(),
                             [](int code) { return code * 257; });
    } else {
      std::ranges::transform(plane.row<uint16_t>(y), result.row<uint8_t>(y).begin(),
                             [](int code) { return (code + 128) / 257; });
    }
  }
  return result;
}

std::span<uint16_t> samples_of(const Interleaved& pixels) {
  return {reinterpret_cast<uint16_t*>(pixels.data()), pixels.bytes() / 2};
}

/// From TIFF's a* and b*, which are signed and in steps of 1/256 or of 1, to ICC's.
void shift_lab(std::span<uint16_t> lab, bool had_eight_bits) {
  for (size_t i = 0; i < lab.size(); ++i) {
    const uint32_t steps = (lab[i] ^ 0x8000) & (had_eight_bits ? 0xff00 : 0xffff);
    if (i % 3 != 0) lab[i] = std::min(steps * 257 / 256, top);
  }
}

/// Colour that has been multiplied by alpha cannot go through a profile.
void divide_by(const Plane& alpha, const Plane& colour) {
  for (int y = alpha.box().y.begin; y < alpha.box().y.end; ++y) {
    std::ranges::transform(
        colour.row<uint16_t>(y), alpha.row<uint16_t>(y), colour.row<uint16_t>(y).begin(),
        [](uint32_t code, uint32_t cover) { return std::min(code * top / std::max(cover, 1U), top); });
  }
}

/// With no profile, each ink takes away its share of what the black leaves.
void mix_inks(std::span<const uint16_t> inks, std::span<uint16_t> rgb) {
  for (size_t i = 0; i < rgb.size(); ++i)
    rgb[i] = ((top - inks[i / 3 * 4 + i % 3]) * (top - inks[i / 3 * 4 + 3]) + top / 2) / top;
}

class RgbReader final : public ReaderView {
 public:
  explicit RgbReader(std::shared_ptr<const Reader> stored) : ReaderView(std::move(stored)) {
    for (size_t index = 0; index < parts_.size(); ++index) {
      if (parts_[index].model != Model::plain) convert_header(index);
    }
  }

  std::vector<Plane> read(size_t part, std::span<const size_t> channels, Range rows) const override {
    if (!transforms_.contains(part)) return inner_->read(part, channels, rows);
    const Part& stored = inner_->parts()[part];
    std::vector<Plane> planes = inner_->read_all(part, rows);
    for (Plane& plane : planes) plane = with_depth(plane, SampleType::uint16);

    const size_t colours = colour_count(stored);
    const RgbPlanes rgb = convert(part, planes);
    std::vector<Plane> wanted;
    for (const size_t c : channels)
      wanted.push_back(with_depth(c < 3 ? rgb[c] : planes[c - 3 + colours], parts_[part].channels[c].type));
    return wanted;
  }

 private:
  void convert_header(size_t index) {
    Part& part = parts_[index];
    const bool is_deep = part.bits > 8 || part.model >= Model::lab;
    ColourSpace space = is_deep ? ColourSpace{gamma_curve(1.8), prophoto_primaries} : srgb_space();
    const bool is_exact = transforms_.try_emplace(index, part, space).first->second.exists();
    if (!is_exact && part.model != Model::cmyk) fail("{}: its ICC profile is damaged", path());
    const SampleType type = is_deep ? SampleType::uint16 : SampleType::uint8;
    std::vector<Channel> channels = usual_channels(3, type);
    for (const Channel& other : std::span(part.channels).subspan(colour_count(part)))
      channels.push_back({other.name, type});
    part.channels = channels;
    part.bits = 8 * size_of(type);
    part.colour_space = is_exact ? std::move(space) : srgb_space();
    part.colour_space_assumed = !is_exact;
    part.model = Model::plain;
    part.was_converted = part.unassociated_alpha = true;
  }

  RgbPlanes convert(size_t part, std::span<const Plane> planes) const {
    const Part& stored = inner_->parts()[part];
    const Box& box = planes[0].box();
    const auto colour = planes.first(colour_count(stored));
    const auto alpha = std::ranges::find(stored.channels, "A", &Channel::name);
    if (alpha != stored.channels.end() && !stored.unassociated_alpha && stored.model < Model::lab) {
      for (const Plane& plane : colour) divide_by(planes[alpha - stored.channels.begin()], plane);
    }
    const Interleaved from = Interleaved::of(colour);
    const Interleaved to(SampleType::uint16, 3, box);
    if (stored.model == Model::lab) shift_lab(samples_of(from), stored.bits == 8);
    const ProfileTransform& transform = transforms_.at(part);
    transform.exists() ? transform.apply(samples_of(from).data(), samples_of(to).data(), box.area())
                       : mix_inks(samples_of(from), samples_of(to));
    RgbPlanes rgb{Plane(SampleType::uint16, box), Plane(SampleType::uint16, box),
                  Plane(SampleType::uint16, box)};
    to.copy_to(rgb);
    return rgb;
  }

  std::map<size_t, ProfileTransform> transforms_;
};

}  // namespace

std::shared_ptr<const Reader> as_rgb(std::shared_ptr<const Reader> stored) {
  const bool is_plain =
      std::ranges::all_of(stored->parts(), [](const Part& part) { return part.model == Model::plain; });
  return is_plain ? stored : std::make_shared<RgbReader>(std::move(stored));
}

}  // namespace glow
