#pragma once
// Plane::paste() and Plane::framed(), for planes on any device.

#include "image/plane.h"

namespace glow {

/// Copies the samples that both windows hold. The two are on one device.
void paste(const Plane& from, const Plane& to);

/// `window` of `plane`, on its device, and black where that has no samples.
Plane framed(const Plane& plane, const Box& window);

}  // namespace glow
