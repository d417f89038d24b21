#include "shot/sheet.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <future>
#include <utility>

#include "base/error.h"
#include "io/module.h"
#include "render/steps.h"

namespace glow {
namespace {

/// Any rows of what `paint` makes of each cell. There are none beyond the frame's own canvas.
std::function<RgbPlanes(Range)> rows_of(const Frame& frame, std::function<RgbPlanes(Band&)> paint) {
  return [&frame, paint = std::move(paint)](Range rows) {
    rows = overlap(rows, frame.reading().canvas.output_data().y);
    if (rows.empty()) return RgbPlanes{};
    const std::vector<Plane> planes = frame.paint(rows, [&](Band& band) {
      const RgbPlanes colour = to_float(paint(band));
      return std::vector(colour.begin(), colour.end());
    });
    return RgbPlanes{planes[0], planes[1], planes[2]};
  };
}

std::function<RgbPlanes(Range)> rows_of(const Frame& frame, RgbPlanes ResultBand::* which) {
  return rows_of(
      frame, [&frame, which](Band& band) { return frame.result(band, which == &ResultBand::glow).*which; });
}

int columns_for(int tiles) { return tiles <= 3 ? tiles : static_cast<int>(std::ceil(std::sqrt(tiles))); }

/// Null where nothing blurs that buffer.
const Step* first_blur_along_x(const Plan& plan, NodeId buffer) {
  for (const Node& node : plan.nodes) {
    const auto* filter = std::get_if<Filter>(&node.operation);
    for (const Path& path : filter ? std::span(filter->paths) : std::span<const Path>()) {
      if (path.from == buffer && !path.steps.empty() && path.steps.back().kind == Step::Kind::slide)
        return &path.steps.back();
    }
  }
  return nullptr;
}

using Tile = SheetPage::Tile;

/// Their rows can be asked for once the frame has been spread.
std::vector<Tile> buffer_tiles(const Frame& frame) {
  std::vector<Tile> tiles;
  const Plan& plan = frame.plan();
  for (NodeId id = 0; id < plan.nodes.size(); ++id) {
    const Node& node = plan.nodes[id];
    // With dispersion each channel has buffers of its own, and green stands for the three.
    if (!node.is_buffer || !node.channels.contains(1)) continue;
    // Fetched only once, because from a GPU it has to be copied.
    const auto once = std::async(std::launch::deferred, [&frame, id] { return frame.buffer(id); }).share();
    const auto buffer = [once] { return std::shared_future(once).get(); };
    const Box box = node.box;
    tiles.push_back({node.name, box, [=](Range) { return buffer(); }});
    // What a shader has between the two passes of its blur.
    if (const Step* step = plan.gathered_from(id) ? first_blur_along_x(plan, id) : nullptr)
      tiles.push_back({"blurred along x", box,
                       [=](Range rows) { return filtered(buffer(), box, {step, 1}, {box.x, rows}); }});
  }
  return tiles;
}

}  // namespace

ContactSheet::ContactSheet(const FrameJob& job, Inputs& inputs, RenderContext& context, Report& report)
    : job_(job), inputs_(inputs), pool_(context.pool), display_(inputs.geometry().display) {
  // The module that draws the labels is loaded now, so that the check on memory counts it.
  formats_module();
  Report unread;
  for (const Look& look : job.looks())
    frames_.push_back(start_frame(inputs, job, look, job.show, context, frames_.empty() ? report : unread));
  tiles_ = static_cast<int>(frames_.size());
  for (const Frame& frame : frames_) display_ = hull(display_, frame.reading().canvas.output_display());
  if (job.wedges.empty()) {
    const int octaves = job.look.octave_count();
    for (int octave = 1; octaves > 1 && octave <= octaves; ++octave)
      frames_.push_back(start_frame(inputs, job, job.look, {Show::Kind::octave, octave}, context, unread));
    // The four are the beauty, the source, the glow and the result.
    tiles_ = static_cast<int>(4 + buffer_tiles(frames_.front()).size() + frames_.size() - 1);
  }
  for (Frame& frame : frames_) frame.spread_all_cells();
  columns_ = job.wedges.size() == 2 ? static_cast<int>(job.wedges[0].size()) : columns_for(tiles_);
}

Box ContactSheet::box() const { return SheetGrid(display_, tiles_, columns_).box; }

uint64_t ContactSheet::memory_needed() const {
  uint64_t largest = 0;
  for (const Frame& frame : frames_)
    largest = std::max(largest, glow::memory_needed(frame, inputs_, 2 * strip_rows));
  // The stages of the whole look stay while each octave is made.
  return 3 * sizeof(float) * box().area() + (job_.wedges.empty() ? 2 : 1) * largest;
}

RgbPlanes ContactSheet::draw(Report& report) {
  SheetPage page(SheetGrid(display_, tiles_, columns_), pool_);
  job_.wedges.empty() ? draw_buffers(page, report) : draw_wedges(page, report);
  return page.colour();
}

void ContactSheet::draw_buffers(SheetPage& page, Report& report) {
  const Box& display = display_;
  Frame& frame = frames_.front();
  frame.spread(&report);
  page.add({"beauty", display, rows_of(frame, &ResultBand::before)});
  page.add({"source", display, rows_of(frame, [&](Band& band) {
              return frame.graph(band).whole(frame.plan().source).on_host().planes();
            })});
  for (const Tile& tile : buffer_tiles(frame)) page.add(tile);
  for (int octave = 1; frames_.size() > 1; ++octave) {
    const auto alone = std::next(frames_.begin());
    alone->spread(nullptr);
    page.add({fmt::format("octave {}", octave), display, rows_of(*alone, &ResultBand::glow)});
    frames_.erase(alone);
  }
  page.add({"glow", display, rows_of(frame, &ResultBand::glow)});
  page.add({"result", display, rows_of(frame, &ResultBand::shown)});
}

void ContactSheet::draw_wedges(SheetPage& page, Report& report) {
  const ColourSpace sheet_space = inputs_.working_space(job_.look);
  for (const std::vector<Setting>& settings : job_.tiles()) {
    std::string label;
    for (const Setting& setting : settings)
      label += fmt::format("{} = {}    ", setting.field->name, setting.text);
    Frame& frame = frames_.front();
    frame.spread(std::cmp_equal(frames_.size(), tiles_) ? &report : nullptr);
    const Recolour recolour(inputs_.working_space(with_settings(job_.look, settings)), SampleType::float32,
                            sheet_space);
    page.add(
        {label, display_, [&](Range rows) { return recolour(rows_of(frame, &ResultBand::shown)(rows)); }});
    frames_.pop_front();
  }
}

}  // namespace glow
