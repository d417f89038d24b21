#include "render/pixels/samples.h"

#include <algorithm>
#include <bit>

#include "kernels.h"
#include "render/emit.h"
#include "render/pixels/windows.h"
#include "render/steps.h"

namespace glow {
namespace {

float top_code(SampleType type) { return type == SampleType::uint8 ? 255.F : 65535.F; }
float levels_of(int bits) { return static_cast<float>((1 << bits) - 1); }

/// Uninitialised, over the window of `like` and on its device.
Plane plane_like(const Plane& like, SampleType type) { return device_of(like).plane(type, like.box()); }

/// Runs the kernel that writes `output`, unless that is empty.
template <class Arguments>
Plane fill(const Plane& output, const kernels::Table<Arguments>& kernel,
           std::type_identity_t<Arguments> arguments) {
  if (!output.empty()) device_of(output).run(kernel, std::move(arguments));
  return output;
}

Plane transferred(const Plane& plane, const Curve& curve, size_t channel, bool decode) {
  using enum Curve::Kind;
  if (curve.kind == linear) return is_coded(plane.type()) ? to_float(plane) : plane;
  const Plane input = to_float(plane);
  const Plane output = plane_like(input, SampleType::float32);
  if (curve.kind == table)
    return fill(output, kernels::tabulated,
                {.input = bits(input),
                 .decode = decode,
                 .samples = list_view(curve.samples->at(channel)),
                 .output = bits(output)});
  return fill(output, kernels::transfer,
              {.input = bits(input),
               .decode = decode,
               .is_cineon = curve.kind == cineon,
               .is_pq = curve.kind == pq,
               .is_hlg = curve.kind == hlg,
               .gamma = curve.gamma,
               .offset = curve.offset,
               .toe = curve.toe,
               .slope = curve.slope,
               .low = curve.low,
               .high = curve.high,
               .output = bits(output)});
}

/// Of each channel, but only once for a grey picture under one curve.
template <class Function>
RgbPlanes by_channel(const RgbPlanes& colour, const Curve& curve, const Function& function) {
  if (colour[0].memory() == colour[2].memory() && curve.kind != Curve::Kind::table) return grey(function(1));
  return {function(0), function(1), function(2)};
}

Plane associated(const Plane& plane, const Plane& alpha, bool undo, float ceiling) {
  const Plane output = plane_like(plane, SampleType::float32);
  return fill(output, kernels::associate,
              {.colour = bits(to_float(plane)),
               .alpha = bits(framed(to_float(alpha), plane.box())),
               .undo = undo,
               .ceiling = ceiling,
               .output = bits(output)});
}

}  // namespace

Plane to_float(const Plane& plane) {
  if (plane.type() == SampleType::float32) return plane;
  const Plane output = plane_like(plane, SampleType::float32);
  if (plane.type() == SampleType::half)
    return fill(output, kernels::half_to_float, {.input = bits(plane), .output = bits(output)});
  constexpr std::array by_size{kernels::widen_uint8, kernels::widen_uint16, kernels::widen_uint32};
  return fill(output, by_size.at(size_of(plane.type()) / 2),
              {.input = bits(plane),
               .divisor = is_coded(plane.type()) ? top_code(plane.type()) : 1,
               .output = floats(output)});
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
  const Plane input = to_float(plane);
  const Plane output = plane_like(plane, type);
  if (type == SampleType::half)
    return fill(output, kernels::float_to_half, {.input = bits(input), .output = bits(output)});
  return fill(output, type == SampleType::uint8 ? kernels::quantise_uint8 : kernels::quantise_uint16,
              {.input = bits(input),
               .levels = quantisation.bits > 0 ? levels_of(quantisation.bits) : top_code(type),
               .dither = quantisation.dither,
               .image_height = quantisation.image_height,
               .output = bits(output)});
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
    const Plane output = plane_like(plane, SampleType::float32);
    const View table(device_of(plane).fetch(tables_[c]).memory(), halide_type_of<float>(),
                     {{0, tables_[c].box().width(), 1}});
    return fill(output, plane.type() == SampleType::uint8 ? kernels::look_up_uint8 : kernels::look_up_uint16,
                {.codes = bits(plane), .table = table, .output = floats(output)});
  });
}

RgbPlanes encoded(const RgbPlanes& linear, const Curve& curve) {
  return by_channel(linear, curve, [&](size_t c) { return transferred(linear[c], curve, c, false); });
}

RgbPlanes transformed(const RgbPlanes& colour, const Matrix& matrix) {
  if (matrix == identity_matrix || colour[0].empty()) return colour;
  const auto surface = [&](size_t c) { return Surface::of(to_float(colour[c]), device_of(colour[c])); };
  return transformed(Channels{surface(0), surface(1), surface(2)}, matrix).planes();
}

Surface transformed(const std::array<Surface, 3>& colour, const Matrix& matrix) {
  const Device& device = colour[0].device();
  Surface result = Surface::blank(colour[0].box(), 3, device);
  device.run(kernels::transform, {.colour = {colour[0].exact(), colour[1].exact(), colour[2].exact()},
                                  .matrix = std::bit_cast<std::array<double, 9>>(matrix),
                                  .output = result.exact()});
  return result;
}

Plane times_alpha(const Plane& plane, const Plane& alpha) { return associated(plane, alpha, false, 0); }
Plane over_alpha(const Plane& plane, const Plane& alpha, float ceiling) {
  return associated(plane, alpha, true, ceiling);
}

std::array<Plane, 4> cover(const Covering& planes, Quantisation quantisation) {
  const Surface result(planes.alpha.box(), 4, device_of(planes.alpha));
  result.device().run(kernels::cover, {.before = bits(to_float(planes.before)),
                                       .after = bits(to_float(planes.after)),
                                       .straight = bits(to_float(planes.straight)),
                                       .alpha = bits(to_float(planes.alpha)),
                                       .levels = levels_of(quantisation.bits),
                                       .dither = quantisation.dither,
                                       .premultiplied = planes.is_premultiplied,
                                       .image_height = quantisation.image_height,
                                       .behind = planes.glow_is_behind,
                                       .output = result.exact()});
  return {result.plane(0), result.plane(1), result.plane(2), result.plane(3)};
}

Uncovered uncover(const Plane& codes, const Plane& alpha, const Plane& opaque_white) {
  Uncovered result{Plane(SampleType::float32, codes.box()), Plane(SampleType::float32, codes.box())};
  cpu_device().run(kernels::uncover, {.code = floats(to_float(codes)),
                                      .alpha = floats(to_float(alpha)),
                                      .white = floats(opaque_white),
                                      .value = floats(result.value),
                                      .share = floats(result.share)});
  return result;
}

RgbPlanes filtered(const RgbPlanes& colour, const Box& from, std::span<const Step> steps, const Box& window) {
  const Device& device = device_of(colour[0]);
  const Emitter emitter{of_one_type(colour)};
  DeviceTables tables;
  const Surface input = emit({&emitter, 1}, {from.x, overlap(from.y, rows_needed(steps, window.y))}, device);
  if (input.empty()) return Surface::zeros(window, 3, device).planes();
  const Surface output(window, 3, device);
  run_steps(steps, input, output, false, tables);
  return output.planes();
}

}  // namespace glow
