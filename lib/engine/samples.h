#pragma once

#include <span>

#include "engine/engine.h"
#include "image/colour_space.h"
#include "image/plane.h"
#include "plan/plan.h"

// Conversions of planes. An empty plane gives an empty one.
namespace glow {

/// Code values become 0 … 1; a uint32 keeps its number.
Plane to_float(const Plane& plane);
Colour to_float(const Colour& colour);

/// Planes that kernels can take together: all half, or else all float.
Colour of_one_type(const Colour& colour);

struct Quantisation {
  /// The bits in use, where the type holds code values.
  int bits = 0;
  bool dither = false;
};

/// A finite value stays finite in half. Code values clip.
Plane to_type(const Plane& plane, SampleType type, Quantisation quantisation = {});

/// Stored values to linear floats.
class Decoder {
 public:
  Decoder(const Curve& curve, SampleType type);
  Plane operator()(const Plane& stored) const;

 private:
  Curve curve_;
  /// For code values.
  Plane table_;
};

Plane encoded(const Plane& linear, const Curve& curve);
Colour transformed(const Colour& colour, const Matrix& matrix);
Plane times_alpha(const Plane& plane, const Plane& alpha);
Plane over_alpha(const Plane& plane, const Plane& alpha);

/// A picture with glow, on its way into a format that stores colour unassociated.
struct Uncovering {
  /// Linear and premultiplied, without and with the glow.
  Colour before;
  Colour after;
  /// As the file encodes them: `after`, and `before` without its alpha.
  Colour picture;
  Colour straight;
  Plane alpha;
  /// Colour above alpha is light without coverage, as an EXR may hold.
  bool may_exceed_alpha = false;
};

/// Float red, green, blue and alpha in which a halo over nothing survives in ordinary viewers.
std::array<Plane, 4> uncover(const Uncovering& planes, Quantisation quantisation);

/// One term's light on its own, as floats.
Colour emitted(const Emitter& emitter);

/// `window` of what `steps` make of `colour` framed to `from`. A negative, NaN or infinite sample counts as
/// 0.
Colour filtered(const Colour& colour, const Box& from, std::span<const Step> steps, const Box& window);

}  // namespace glow
