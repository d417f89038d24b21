#include "shot/output.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/module.h"

namespace glow {

using From = OutputLayout::Slot::From;

namespace {

Encoder encoder_for(const OutputLayout& layout) {
  const Part& part = layout.request.part;
  std::optional<Recolour::DisplayView> view;
  if (!layout.view.empty())
    view = {formats_module().view_transform(layout.working_space.linear(), layout.view),
            formats_module().view_space(layout.view)};
  return {layout.working_space,
          {.space = part.colour_space,
           .type = part.channels[0].type,
           .quantisation = {part.bits, layout.dither},
           .is_straight = part.unassociated_alpha,
           .has_stored_alpha = layout.has_stored_alpha},
          view};
}

}  // namespace

Output::Output(OutputFile& file, const OutputRole& role, const FrameJob& job, Inputs& inputs, int threads,
               Report& report)
    : file_(file),
      kind_(role.kind),
      layout_(lay_out(file.path(), role, job, inputs, report)),
      beauty_(inputs.want(*inputs.beauty().file, {inputs.beauty().layer->part, 0}).stream),
      encoder_(encoder_for(layout_)) {
  layout_.request.threads = threads;
  writer_ = create_writer(layout_.request, file);
}

bool Output::needs_glow() const {
  return kind_ == OutputRole::Kind::glow ||
         std::ranges::count(layout_.slots, From::glow, &OutputLayout::Slot::from) > 0;
}

Commit Output::encode(const ResultBand& picture, Band& band) const {
  const Part& part = layout_.request.part;
  const Box window = part.data.moved(-layout_.dx, -layout_.dy);
  const Box box{window.x, overlap(window.y, band.rows())};
  if (box.empty()) return {};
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
