#include "shot/sheet_page.h"

#include <algorithm>

#include "io/module.h"
#include "plan/resize.h"
#include "render/pixels/samples.h"
#include "render/steps.h"

namespace glow {

SheetGrid::SheetGrid(const Box& display, int tiles, int across) : columns(across) {
  // As large as fits a 4K screen, but never enlarged, and wide enough for a label.
  const double scale = std::min({1.0, 3840.0 / columns / display.width(), 1080.0 / display.height()});
  picture = {{0, std::max(1, static_cast<int>(display.width() * scale))},
             {0, std::max(1, static_cast<int>(display.height() * scale))}};
  label_height = std::clamp(picture.width() / 22, 20, 44);
  cell_width = std::max(picture.width(), 200) + gap;
  cell_height = picture.height() + label_height + gap;
  box = {{0, columns * cell_width + gap}, {0, round_up(tiles, columns) / columns * cell_height + gap}};
}

SheetPage::SheetPage(const SheetGrid& grid, ThreadPool& pool) : grid_(grid), pool_(pool) {
  for (Plane& plane : colour_) plane = Plane::filled(0.02F, grid.box);
}

void SheetPage::add(const Tile& tile) {
  const int left = SheetGrid::gap + count_ % grid_.columns * grid_.cell_width;
  const int top = SheetGrid::gap + count_ / grid_.columns * grid_.cell_height;
  ++count_;
  const Box& window = tile.window;
  const Box place = grid_.picture.moved(left, top);
  const std::vector<Step> steps = resize(window, place);
  const auto bands = cut(place.y, std::max(1, 2 * strip_rows * place.height() / window.height()));
  pool_.for_each(bands.size(), [&](size_t i) {
    const RgbPlanes small = filtered(tile.rows(overlap(window.y, rows_needed(steps, bands[i]))), window,
                                     steps, {place.x, bands[i]});
    for (size_t c = 0; c < 3; ++c) colour_[c].paste(small[c]);
  });
  const Plane text = formats_module().draw_text(
      tile.label,
      {{left, left + grid_.cell_width - SheetGrid::gap}, {place.y.end, place.y.end + grid_.label_height}});
  for (const Plane& plane : colour_) plane.paste(text);
}

}  // namespace glow
