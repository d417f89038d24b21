#include "job/recolour.h"

namespace glow {
namespace {

bool changes_primaries(const ColourSpace& from, const ColourSpace& to) {
  return from.primaries && to.primaries && from.primaries != to.primaries;
}

bool is_same(const ColourSpace& from, const ColourSpace& to, const std::string& view) {
  return view.empty() && from.name == to.name && !changes_primaries(from, to);
}

}  // namespace

Recolour::Recolour(const ColourSpace& from, SampleType type, const ColourSpace& to, const std::string& view)
    : decode_(is_same(from, to, view) ? Curve{} : from.curve, type) {
  if (is_same(from, to, view)) return;
  if (from.needs_ocio) ocio_decode_ = formats_module().ocio_transform(from, true);
  if (!view.empty()) {
    ocio_encode_ = formats_module().view_transform(from.linear(), view);
    return;
  }
  if (changes_primaries(from, to)) primaries_ = conversion_matrix(*from.primaries, *to.primaries);
  encode_ = to.curve;
  if (to.needs_ocio) ocio_encode_ = formats_module().ocio_transform(to, false);
}

Colour Recolour::operator()(const Colour& colour) const {
  Colour result = each_plane(colour, decode_);
  if (ocio_decode_) result = ocio_decode_(to_float(result));
  result = each_plane(transformed(result, primaries_),
                      [&](const Plane& plane) { return encoded(plane, encode_); });
  return ocio_encode_ ? ocio_encode_(to_float(result)) : result;
}

ColourSpace find_colour_space(const std::string& name) {
  if (auto space = known_colour_space(name)) return *space;
  return formats_module().find_colour_space(name);
}

}  // namespace glow
