#include "job/output.h"

#include <algorithm>

#include "engine/survey.h"

namespace glow {

using From = OutputLayout::Slot::From;

Output::Output(OutputFile& file, const OutputRole& role, const FrameJob& job, Inputs& inputs, int threads,
               Report& report)
    : file_(file),
      kind_(role.kind),
      layout_(lay_out(file.path(), role, job, inputs, report)),
      beauty_(inputs.want(*inputs.beauty().file, {inputs.beauty().layer->part, 0}).stream),
      recolour_(inputs.working_space(inputs.beauty(), job.look), SampleType::float32,
                layout_.request.part.colour_space, layout_.view) {
  layout_.request.threads = threads;
  writer_ = create_writer(layout_.request, file);
}

bool Output::needs_glow() const {
  return kind_ == OutputRole::Kind::glow ||
         std::ranges::count(layout_.slots, From::glow, &OutputLayout::Slot::from) > 0;
}

std::array<Plane, 4> Output::stored_rgba(const Picture& picture) const {
  const Colour shown = recolour_(kind_ == OutputRole::Kind::glow ? picture.glow : picture.shown);
  const bool is_opaque =
      !layout_.uncovers || extremes_of(grey(to_float(picture.alpha))).furthest_from_one == 0;
  if (is_opaque) return {shown[0], shown[1], shown[2], picture.alpha};

  const bool was_associated = picture.straight[0].empty();
  const auto divided = [&](const Plane& plane) { return over_alpha(plane, picture.alpha); };
  const Colour straight = recolour_(was_associated ? each_plane(picture.before, divided) : picture.straight);
  const Part& part = layout_.request.part;
  auto rgba = uncover({picture.before, picture.shown, shown, straight, picture.alpha, was_associated},
                      {part.bits, layout_.dither});
  // Now, so that it is not dithered a second time.
  for (Plane& plane : rgba) plane = to_type(plane, part.channels[0].type, {part.bits});
  return rgba;
}

Commit Output::encode(const Picture& picture, Band& band) const {
  const Part& part = layout_.request.part;
  const Box box{part.data.x, overlap(part.data.y, band.rows())};
  if (box.empty()) return {};
  const std::array<Plane, 4> rgba = stored_rgba(picture);
  const Colour glow = kind_ == OutputRole::Kind::result && needs_glow() ? recolour_(picture.glow) : Colour{};

  std::vector<Plane> planes;
  for (const auto& [from, index] : layout_.slots) {
    Plane plane;
    switch (from) {
      case From::colour: plane = rgba.at(index); break;
      case From::alpha: plane = rgba[3]; break;
      case From::opaque: plane = Plane::filled(1, box); break;
      case From::glow: plane = glow.at(index); break;
      case From::beauty_channel: plane = band[{beauty_, index}]; break;
    }
    planes.push_back(to_type(plane.framed(box), part.channels[planes.size()].type,
                             {part.bits, layout_.dither && from == From::colour}));
  }
  return writer_->encode(planes);
}

void Output::finish() const {
  writer_->finish();
  file_.close();
}

}  // namespace glow
