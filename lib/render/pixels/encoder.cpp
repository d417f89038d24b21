#include "render/pixels/encoder.h"

#include <cmath>
#include "render/pixels/mattes.h"
#include "render/pixels/survey.h"

namespace glow {

namespace {

/// The space in which the same values stand for light that is so many `stops` brighter.
ColourSpace exposed(ColourSpace space, double stops) {
  space.exposure /= std::exp2(stops);
  return space;
}

}  // namespace

ResultBand ResultBand::glow_alone() const {
  return {.shown = glow, .before = grey(Plane::black(SampleType::float32, glow[0].box())), .alpha = alpha};
}

Encoder::Encoder(const ColourSpace& working, const Encoding& encoding)
    : encoding_(encoding),
      recolour_(exposed(working, encoding.exposure), SampleType::float32, encoding.space, encoding.view),
      white_(static_cast<float>(std::exp2(-encoding.exposure)) *
             (encoding.view ? 1 : Recolour(encoding.space, SampleType::float32, working).white())) {}

Plane Encoder::opaque(const Box& box) const {
  if (!is_coded(encoding_.type)) return Plane::filled(1, box);
  const Plane row = to_type(Plane::filled(1, {box.x, {0, 1}}), encoding_.type, {encoding_.quantisation.bits});
  return {row.type(), box, row.memory(), 0};
}

std::array<Plane, 4> Encoder::rgba(const ResultBand& band) const {
  const RgbPlanes after = recolour_(band.shown);
  if (!encoding_.has_stored_alpha) return {after[0], after[1], after[2], band.alpha};
  const int bits = encoding_.quantisation.bits;
  const float within_a_code = bits > 0 ? 0.4F / static_cast<float>(1 << bits) : 0;
  if (is_opaque(band.alpha, within_a_code)) return {after[0], after[1], after[2], opaque(band.alpha.box())};

  RgbPlanes before = band.before;
  RgbPlanes straight = band.straight;
  if (straight[0].empty()) {
    // Premultiplied colour above white is light without coverage, and counts as glow does.
    const Plane alpha = to_weight(band.alpha, Interval{});
    straight = each_plane(before, [&](const Plane& plane) { return over_alpha(plane, alpha, white_); });
    before = each_plane(straight, [&](const Plane& plane) { return times_alpha(plane, alpha); });
  }
  auto planes = cover({recolour_(before), after, recolour_(straight), band.alpha, !encoding_.is_straight,
                       band.glow_is_behind},
                      encoding_.quantisation);
  // Now, so that it is not dithered a second time.
  for (Plane& plane : planes) plane = to_type(plane, encoding_.type, {bits});
  return planes;
}

}  // namespace glow
