#include "shot/output.h"

#include <fmt/format.h>

#include <algorithm>

namespace glow {

using From = OutputLayout::Slot::From;

Output::Output(const std::string& path, OutputFile* file, const OutputRole& role, const FrameJob& job,
               Inputs& inputs, RenderContext& context, Report& report)
    : path_(path),
      kind_(role.kind),
      layout_(lay_out(path, role, job, inputs, context, report)),
      beauty_(inputs.want(*inputs.beauty().file, {inputs.beauty().layer->part, 0}).stream),
      encoder_(layout_.working_space, layout_.encoding) {
  layout_.request.threads = context.pool.size();
  writer_ = file ? create_writer(layout_.request, *file) : job.sinks.at(path).open(layout_.request);
}

bool Output::needs_glow() const {
  return kind_ == OutputRole::Kind::glow ||
         std::ranges::contains(layout_.slots, From::glow, &OutputLayout::Slot::from);
}

std::vector<Plane> Output::channels(const ResultBand& picture, Band& band) const {
  const Box& box = picture.shown[0].box();
  const std::array<Plane, 4> rgba =
      encoder_.rgba(kind_ == OutputRole::Kind::glow ? picture.glow_alone() : picture);
  const RgbPlanes glow =
      kind_ == OutputRole::Kind::result && needs_glow() ? encoder_.colour(picture.glow) : RgbPlanes{};

  std::vector<Plane> planes;
  for (const auto& [from, index] : layout_.slots) {
    Plane plane;
    switch (from) {
      case From::colour: plane = rgba.at(index); break;
      case From::alpha: plane = rgba[3]; break;
      case From::opaque: plane = encoder_.opaque(box); break;
      case From::glow: plane = glow.at(index); break;
      case From::beauty_channel: plane = band[ChannelRef{beauty_, index}]; break;
    }
    Quantisation quantisation = layout_.encoding.quantisation;
    quantisation.dither = quantisation.dither && from == From::colour;
    planes.push_back(
        to_type(plane.framed(box), layout_.request.part.channels[planes.size()].type, quantisation));
  }
  return planes;
}

Commit Output::encode(std::span<const Plane> channels) const {
  std::vector<Plane> planes;
  for (const Plane& plane : channels)
    planes.push_back(plane.moved(layout_.dx, layout_.dy).cropped(layout_.request.part.data));
  return planes[0].empty() ? Commit() : writer_->encode(planes);
}

void Output::finish() const { writer_->finish(); }

void Output::report_losses(Report& report) const {
  for (const std::string& loss : writer_->losses)
    report.warnings.push_back(fmt::format("{}: {}", path_, loss));
}

}  // namespace glow
