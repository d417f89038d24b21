#include "render/samples.h"

#include <algorithm>

#include "kernels.h"
#include "render/source_strip.h"
#include "render/steps.h"

namespace glow {
namespace {

float top_code(SampleType type) { return type == SampleType::uint8 ? 255.F : 65535.F; }
float levels_of(int bits) { return static_cast<float>((1 << bits) - 1); }

/// A plane of `type` over the window of `like`, filled by `kernel` unless it is empty.
template <class Kernel>
Plane made_by(SampleType type, const Plane& like, const Kernel& kernel) {
  Plane result(type, like.box());
  if (!result.empty()) kernel(result);
  return result;
}

Plane transferred(const Plane& plane, const Curve& curve, size_t channel, bool decode) {
  using enum Curve::Kind;
  if (curve.kind == linear) return is_coded(plane.type()) ? to_float(plane) : plane;
  return made_by(SampleType::float32, plane, [&](const Plane& result) {
    if (curve.kind == table) {
      const std::vector<float>& samples = curve.samples->at(channel);
      run(glow_tabulated, bits(to_float(plane)), decode,
          Buffer<const float, 1>(samples.data(), static_cast<int>(samples.size())), bits(result));
      return;
    }
    run(glow_transfer, bits(to_float(plane)), decode, curve.kind == cineon, curve.kind == pq,
        curve.kind == hlg, curve.gamma, curve.offset, curve.toe, curve.slope, curve.low, curve.high,
        bits(result));
  });
}

/// Of each channel, but only once for a grey picture under one curve.
template <class Function>
RgbPlanes by_channel(const RgbPlanes& colour, const Curve& curve, const Function& function) {
  if (colour[0].samples() == colour[2].samples() && curve.kind != Curve::Kind::table)
    return grey(function(1));
  return {function(0), function(1), function(2)};
}

Plane associated(const Plane& plane, const Plane& alpha, bool undo, float ceiling) {
  return made_by(SampleType::float32, plane, [&](const Plane& result) {
    run(glow_associate, bits(to_float(plane)), bits(to_float(alpha).framed(plane.box())), undo, ceiling,
        bits(result));
  });
}

}  // namespace

Plane to_float(const Plane& plane) {
  if (plane.type() == SampleType::float32) return plane;
  return made_by(SampleType::float32, plane, [&](const Plane& result) {
    switch (plane.type()) {
      case SampleType::uint8:
        run(glow_widen_uint8, bits(plane), top_code(plane.type()), floats(result));
        break;
      case SampleType::uint16:
        run(glow_widen_uint16, bits(plane), top_code(plane.type()), floats(result));
        break;
      case SampleType::uint32: run(glow_widen_uint32, bits(plane), 1.F, floats(result)); break;
      default: run(glow_half_to_float, bits(plane), bits(result));
    }
  });
}

RgbPlanes to_float(const RgbPlanes& colour) {
  return each_plane(colour, [](const Plane& plane) { return to_float(plane); });
}

RgbPlanes of_one_type(const RgbPlanes& colour) {
  return std::ranges::count(colour, SampleType::half, &Plane::type) == 3 ? colour : to_float(colour);
}

Plane to_type(const Plane& plane, SampleType type, Quantisation quantisation) {
  if (plane.type() == type) return plane;
  if (type == SampleType::float32) return to_float(plane);
  return made_by(type, plane, [&](const Plane& result) {
    if (type == SampleType::half) {
      run(glow_float_to_half, bits(to_float(plane)), bits(result));
    } else {
      run(type == SampleType::uint8 ? glow_quantise_uint8 : glow_quantise_uint16, bits(to_float(plane)),
          quantisation.bits > 0 ? levels_of(quantisation.bits) : top_code(type), quantisation.dither,
          bits(result));
    }
  });
}

Decoder::Decoder(const Curve& curve, SampleType type) : curve_(curve) {
  if (!is_coded(type) || curve.kind == Curve::Kind::linear) return;
  const Plane ramp(SampleType::float32, {{0, static_cast<int>(top_code(type)) + 1}, {0, 1}});
  for (int code = 0; float& value : ramp.row<float>(0)) value = static_cast<float>(code++) / top_code(type);
  tables_ = by_channel(grey(ramp), curve, [&](size_t c) { return transferred(ramp, curve, c, true); });
  // White must be exactly 1, which the kernel's exp and log miss by a rounding error.
  if (curve.kind == Curve::Kind::power && curve.is_full_range()) tables_[0].row<float>(0).back() = 1;
}

RgbPlanes Decoder::operator()(const RgbPlanes& stored) const {
  return by_channel(stored, curve_, [&](size_t c) {
    const Plane& plane = stored[c];
    if (tables_[c].empty() || !is_coded(plane.type())) return transferred(plane, curve_, c, true);
    return made_by(SampleType::float32, plane, [&](const Plane& result) {
      run(plane.type() == SampleType::uint8 ? glow_look_up_uint8 : glow_look_up_uint16, bits(plane),
          floats(tables_[c]).sliced(1), floats(result));
    });
  });
}

RgbPlanes encoded(const RgbPlanes& linear, const Curve& curve) {
  return by_channel(linear, curve, [&](size_t c) { return transferred(linear[c], curve, c, false); });
}

RgbPlanes transformed(const RgbPlanes& colour, const Matrix& matrix) {
  if (matrix == identity_matrix || colour[0].empty()) return colour;
  const auto surface = [&](size_t c) { return Surface::of(to_float(colour[c]), cpu_device()); };
  return mixed({surface(0), surface(1), surface(2)}, matrix).colour();
}

Plane times_alpha(const Plane& plane, const Plane& alpha) { return associated(plane, alpha, false, 0); }
Plane over_alpha(const Plane& plane, const Plane& alpha, float ceiling) {
  return associated(plane, alpha, true, ceiling);
}

std::array<Plane, 4> cover(const Covering& planes, Quantisation quantisation) {
  const RgbPlanes before = to_float(planes.before);
  const RgbPlanes after = to_float(planes.after);
  const RgbPlanes straight = to_float(planes.straight);
  const Surface result(planes.alpha.box(), 4);
  run(glow_cover, bits(before[0]), bits(before[1]), bits(before[2]), bits(after[0]), bits(after[1]),
      bits(after[2]), bits(straight[0]), bits(straight[1]), bits(straight[2]), bits(to_float(planes.alpha)),
      levels_of(quantisation.bits), quantisation.dither, planes.is_premultiplied, result.exact());
  return {result.plane(0), result.plane(1), result.plane(2), result.plane(3)};
}

Uncovered uncover(const Plane& codes, const Plane& alpha, const Plane& opaque_white) {
  Uncovered result{Plane(SampleType::float32, codes.box()), Plane(SampleType::float32, codes.box())};
  run(glow_uncover, floats(to_float(codes)), floats(to_float(alpha)), floats(opaque_white),
      floats(result.value), floats(result.share));
  return result;
}

RgbPlanes emitted(std::span<const Emitter> emitters, const Box& window) {
  const Surface light = source_strip(emitters, {}, window, Resident());
  return light.empty() ? RgbPlanes{} : light.colour();
}

RgbPlanes filtered(const RgbPlanes& colour, const Box& from, std::span<const Step> steps, const Box& window) {
  const Emitter emitter{of_one_type(colour)};
  Resident resident;
  const Surface input =
      source_strip({&emitter, 1}, {}, {from.x, overlap(from.y, rows_needed(steps, window.y))}, resident);
  if (input.empty()) return Surface::zeros(window, 3).colour();
  const Surface output(window, 3);
  pull(steps, input, output, false, resident);
  return output.colour();
}

}  // namespace glow
