#pragma once

#include <span>

#include "device/surface.h"
#include "image/colour_space.h"
#include "image/plane.h"
#include "image/primaries.h"
#include "plan/plan.h"
#include "plan/step.h"

// Conversions of planes. An empty plane gives an empty one.
namespace glow {

/// Code values become 0 … 1; a uint32 keeps its number.
Plane to_float(const Plane& plane);
RgbPlanes to_float(const RgbPlanes& colour);

/// Planes that kernels can take together: all half, or else all float.
RgbPlanes of_one_type(const RgbPlanes& colour);

struct Quantisation {
  /// The bits in use, where the type holds code values.
  int bits = 0;
  bool dither = false;
  /// In a stack of images, each of which gets the same dither. Else 0.
  int image_height = 0;
};

/// A finite value stays finite in half. Code values clip.
Plane to_type(const Plane& plane, SampleType type, Quantisation quantisation = {});

/// Stored values to linear floats. Half stays half where there is nothing to do.
class Decoder {
 public:
  /// Quickest for planes of `type`.
  Decoder(const Curve& curve, SampleType type);
  RgbPlanes operator()(const RgbPlanes& stored) const;

 private:
  Curve curve_;
  /// For code values.
  RgbPlanes tables_;
};

RgbPlanes encoded(const RgbPlanes& linear, const Curve& curve);
RgbPlanes transformed(const RgbPlanes& colour, const Matrix& matrix);
/// Of finite floats. Each surface is its channel alone, or all three.
Surface transformed(const std::array<Surface, 3>& colour, const Matrix& matrix);
Plane times_alpha(const Plane& plane, const Plane& alpha);
Plane over_alpha(const Plane& plane, const Plane& alpha, float ceiling = 1e30F);

/// The input of cover(): a picture with glow, for an output whose viewers apply alpha to its stored values.
struct Covering {
  /// Encoded as the file is: the premultiplied picture without and with the glow, and the straight colour.
  RgbPlanes before;
  RgbPlanes after;
  RgbPlanes straight;
  Plane alpha;
  /// Otherwise the file stores straight colour, and its alpha rises to show a halo over nothing.
  bool is_premultiplied = false;
  bool glow_is_behind = false;
};

/// The colour and alpha to store, so that the picture looks right over black and the halo shows over any
/// background. They are floats, each exactly at a code value if `quantisation` has bits.
std::array<Plane, 4> cover(const Covering& planes, Quantisation quantisation);

/// The reverse of cover() for a channel of premultiplied integers. Its light is `share` times what `value`
/// decodes to.
struct Uncovered {
  Plane value;
  Plane share;
};

/// `opaque_white` is the encoding of white's light times `alpha`.
Uncovered uncover(const Plane& codes, const Plane& alpha, const Plane& opaque_white);

/// Runs `steps` on `colour`, which is first cropped or padded to `from`, and gives `window` of the result. A
/// negative, NaN or infinite sample counts as 0.
RgbPlanes filtered(const RgbPlanes& colour, const Box& from, std::span<const Step> steps, const Box& window);

}  // namespace glow
