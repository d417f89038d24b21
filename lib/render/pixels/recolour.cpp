#include "render/pixels/recolour.h"

namespace glow {
namespace {

Matrix matrix_between(const ColourSpace& from, const ColourSpace& to) {
  const bool differ = from.primaries && to.primaries && !alike(*from.primaries, *to.primaries);
  Matrix matrix = differ ? conversion_matrix(*from.primaries, *to.primaries) : identity_matrix;
  for (Rgb& row : matrix) {
    for (double& weight : row) weight *= to.exposure / from.exposure;
  }
  return matrix;
}

ColourTransform on_floats(ColourTransform transform) {
  return [transform = std::move(transform)](const RgbPlanes& colour) { return transform(to_float(colour)); };
}

}  // namespace

Recolour::Recolour(const ColourSpace& from, SampleType type, const ColourSpace& to,
                   const std::optional<DisplayView>& view) {
  if (!view) {
    add_conversion(from, type, to);
  } else {
    add_decoding(from, type);
    if (from.exposure != 1)
      steps_.emplace_back([gain = matrix_between(from.linear(), {})](const RgbPlanes& light) {
        return transformed(light, gain);
      });
    steps_.push_back(on_floats(view->transform));
    add_conversion(view->gives, SampleType::float32, to);
  }
  const bool has_headroom =
      from.needs_ocio() || from.curve.kind > Curve::Kind::power || !from.curve.is_full_range();
  keeps_black_ = !has_headroom && !view && !to.needs_ocio() && to.curve.kind == Curve::Kind::linear &&
                 to.curve.is_full_range();
  if (has_headroom) white_ = to_float((*this)(grey(Plane::filled(1, {{0, 1}, {0, 1}})))[1]).row<float>(0)[0];
}

void Recolour::add_decoding(const ColourSpace& from, SampleType type) {
  steps_.emplace_back(Decoder(from.curve, type));
  if (from.needs_ocio()) steps_.push_back(on_floats(from.ocio_transform(from, true)));
}

void Recolour::add_conversion(const ColourSpace& from, SampleType type, const ColourSpace& to) {
  const Matrix matrix = matrix_between(from, to);
  if (matrix == identity_matrix && from.ocio_name == to.ocio_name && alike(from.curve, to.curve) &&
      from.curve.low == to.curve.low) {
    is_identity_ = steps_.empty();
    steps_.emplace_back(Decoder({}, type));
    return;
  }
  add_decoding(from, type);
  steps_.emplace_back([matrix, curve = to.curve](const RgbPlanes& linear) {
    return encoded(transformed(linear, matrix), curve);
  });
  if (to.needs_ocio()) steps_.push_back(on_floats(to.ocio_transform(to, false)));
}

RgbPlanes Recolour::operator()(const RgbPlanes& colour) const {
  RgbPlanes result = colour;
  for (const ColourTransform& step : steps_) result = step(result);
  return result;
}

}  // namespace glow
