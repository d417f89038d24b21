#include "render/canvas.h"

#include <algorithm>

#include "base/error.h"

namespace glow {

Cell Canvas::cell(int column, int row) const {
  const Box first = Box{{0, data.width() / cells.columns}, {0, data.height() / cells.rows}}.moved(
      data.x.begin, data.y.begin);
  const Box padded = first.grown(padding);
  return {static_cast<size_t>(row) * cells.columns + column,
          first.moved(column * first.width(), row * first.height()),
          padded.moved(column * padded.width(), row * padded.height())};
}

std::vector<Cell> Canvas::cells_in(Range rows) const {
  const Range first = cell().place.y;
  std::vector<Cell> found;
  for (int row = std::max(rows.begin - first.begin, 0) / first.size();
       row < cells.rows && first.begin + row * first.size() < rows.end; ++row) {
    for (int column = 0; column < cells.columns; ++column) found.push_back(cell(column, row));
  }
  return found;
}

Range Canvas::input_rows(Range rows) const {
  if (is_plain()) return rows;
  const Cell first = cell();
  const auto convert = [&](int y) {
    const int down = std::clamp(y - first.place.y.begin, 0, cells.rows * first.place.height());
    return data.y.begin + down / first.place.height() * first.picture.height() +
           std::clamp(down % first.place.height() - padding, 0, first.picture.height());
  };
  return {convert(rows.begin), convert(rows.end)};
}

Canvas canvas_for(std::string_view name, const Box& data, const Box& display, Cells cells) {
  if (cells.count() > 1 && data != display)
    fail("{}: has pixels outside its display window, which would belong to no cell; crop it first", name);
  if (data.width() % cells.columns != 0 || data.height() % cells.rows != 0)
    fail("{}: is {}, which does not divide into {} columns and {} rows of cells", name, to_text(data),
         cells.columns, cells.rows);
  return {data, display, cells};
}

}  // namespace glow
