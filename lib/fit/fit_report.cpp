#include "fit/fit_report.h"

#include <algorithm>
#include <cmath>

#include "fit/profile.h"
#include "shot/output.h"
#include "shot/sheet_page.h"

namespace glow {
namespace {

RgbPlanes draw_page(const Fit& fit, const ImagePair& pair, const ColourSpace& space, ThreadPool& pool) {
  const Box& window = fit.picture[0].box();
  // Wide enough for the chart's labels, and no more than a screen shows.
  const int width = std::clamp(window.width(), 640, 960);
  const auto height = std::clamp<int64_t>(int64_t{width} * window.height() / window.width(), 240, 1080);
  const SheetGrid grid({{0, width}, {0, static_cast<int>(height)}}, 4, 2);
  SheetPage page(grid, pool);
  const auto add = [&](const std::string& label, const RgbPlanes& colour, const ColourSpace& own,
                       const Box& box) {
    const Recolour recolour(own, SampleType::float32, space);
    page.add({label, box, [&](Range rows) {
                return recolour(
                    each_plane(colour, [&](const Plane& plane) { return plane.framed({box.x, rows}); }));
              }});
  };
  // A picture of another shape than the tiles is shown on black.
  const double scale = std::max(1.0 * window.width() / width, window.height() / static_cast<double>(height));
  const auto grown = [&](Range own, int tile) {
    return own.grown((static_cast<int>(scale * tile) - own.size()) / 2);
  };
  const Box frame{grown(window.x, width), grown(window.y, grid.picture.height())};

  constexpr double gain = 8;
  add("target", pair.after(), pair.compared_in(), frame);
  add("match", fit.picture, pair.compared_in(), frame);
  add(fmt::format("their difference × {}: {:.1f}% of the glow", gain, 100 * fit.score.error),
      transformed(grey(distance(pair.after(), fit.picture)), {{{gain, 0, 0}, {0, gain, 0}, {0, 0, gain}}}),
      pair.compared_in(), frame);
  add("glow round the strongest light: target white, match orange",
      draw_profile(pair.before(), pair.after(), fit.picture, grid.picture), {}, grid.picture);
  return page.colour();
}

}  // namespace

void draw_fit_report(OutputFile& file, const Fit& fit, const ImagePair& pair, RenderContext& context) {
  FrameJob job = pair.job();
  job.look.space = Space::linear;
  // The pictures have been through the view already.
  job.viewing = {};
  Inputs inputs(job, context.pool.size());
  const RgbPlanes page = draw_page(fit, pair, inputs.working_space(job.look), context.pool);
  const Box& box = page[0].box();
  Report unread;
  const Output output(file.path(), &file, {OutputRole::Kind::sheet, box, box}, job, inputs, context, unread);
  Band band(box.y);
  if (const Commit write = output.encode(output.channels({page}, band))) write();
  output.finish();
}

}  // namespace glow
