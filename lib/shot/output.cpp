#include "shot/output.h"

#include <fmt/format.h>

#include <algorithm>

#include "render/survey.h"

namespace glow {

using From = OutputLayout::Slot::From;

Output::Output(OutputFile& file, const OutputRole& role, const FrameJob& job, Inputs& inputs, int threads,
               Report& report)
    : file_(file),
      kind_(role.kind),
      layout_(lay_out(file.path(), role, job, inputs, report)),
      beauty_(inputs.want(*inputs.beauty().file, {inputs.beauty().layer->part, 0}).stream),
      recolour_(layout_.working_space, SampleType::float32, layout_.request.part.colour_space, layout_.view),
      white_(uses_view()
                 ? 1
                 : Recolour(layout_.request.part.colour_space, SampleType::float32, layout_.working_space)
                       .white()) {
  layout_.request.threads = threads;
  writer_ = create_writer(layout_.request, file);
}

bool Output::needs_glow() const {
  return kind_ == OutputRole::Kind::glow ||
         std::ranges::count(layout_.slots, From::glow, &OutputLayout::Slot::from) > 0;
}

Plane Output::opaque(const Box& box) const {
  // One row stands for them all.
  const Part& part = layout_.request.part;
  const Plane row = to_type(Plane::filled(1, {box.x, {0, 1}}), part.channels[0].type, {part.bits});
  return is_coded(row.type()) ? Plane(row.type(), box, row.memory(), 0) : Plane::filled(1, box);
}

std::array<Plane, 4> Output::stored_rgba(const Picture& picture) const {
  const bool is_glow = kind_ == OutputRole::Kind::glow;
  const RgbPlanes after = recolour_(is_glow ? picture.glow : picture.shown);
  const Part& part = layout_.request.part;
  const float within_a_code = part.bits > 0 ? 0.4F / static_cast<float>(1 << part.bits) : 0;
  if (!layout_.covers) return {after[0], after[1], after[2], picture.alpha};
  if (is_opaque(picture.alpha, within_a_code))
    return {after[0], after[1], after[2], opaque(picture.alpha.box())};

  RgbPlanes before = is_glow ? grey(Plane::filled(0, picture.alpha.box())) : picture.before;
  RgbPlanes straight = picture.straight;
  if (is_glow || straight[0].empty()) {
    // Premultiplied colour above white is light without coverage, and counts as glow does.
    const Plane alpha = to_weight(picture.alpha, Interval{});
    straight = each_plane(before, [&](const Plane& plane) { return over_alpha(plane, alpha, white_); });
    before = each_plane(straight, [&](const Plane& plane) { return times_alpha(plane, alpha); });
  }
  auto rgba = cover({recolour_(before), after, recolour_(straight), picture.alpha, !part.unassociated_alpha},
                    {part.bits, layout_.dither});
  // Now, so that it is not dithered a second time.
  for (Plane& plane : rgba) plane = to_type(plane, part.channels[0].type, {part.bits});
  return rgba;
}

Commit Output::encode(const Picture& picture, Band& band) const {
  const Part& part = layout_.request.part;
  const Box window = part.data.moved(-layout_.dx, -layout_.dy);
  const Box box{window.x, overlap(window.y, band.rows())};
  if (box.empty()) return {};
  const std::array<Plane, 4> rgba = stored_rgba(picture);
  const RgbPlanes glow =
      kind_ == OutputRole::Kind::result && needs_glow() ? recolour_(picture.glow) : RgbPlanes{};

  std::vector<Plane> planes;
  for (const auto& [from, index] : layout_.slots) {
    Plane plane;
    switch (from) {
      case From::colour: plane = rgba.at(index); break;
      case From::alpha: plane = rgba[3]; break;
      case From::opaque: plane = opaque(box); break;
      case From::glow: plane = glow.at(index); break;
      case From::beauty_channel: plane = band[{beauty_, index}]; break;
    }
    planes.push_back(to_type(plane.framed(box), part.channels[planes.size()].type,
                             {part.bits, layout_.dither && from == From::colour})
                         .moved(layout_.dx, layout_.dy));
  }
  return writer_->encode(planes);
}

void Output::finish() const {
  writer_->finish();
  file_.close();
}

void Output::report_losses(Report& report) const {
  for (const std::string& loss : writer_->losses)
    report.warnings.push_back(fmt::format("{}: {}", file_.path(), loss));
}

}  // namespace glow
