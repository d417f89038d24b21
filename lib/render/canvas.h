#pragma once

#include <vector>

#include "image/box.h"
#include "look/values.h"

namespace glow {

/// One cell of a sheet. It is rendered as if it lay where the first one does.
struct Cell {
  size_t index = 0;
  /// In the inputs.
  Box picture;
  /// In the output, with its padding.
  Box place;
};

/// Where the beauty's pixels go in the output: it is cut into cells, and each of those is padded. The first
/// cell's pixels keep their positions.
struct Canvas {
  /// The beauty's.
  Box data;
  Box display;
  Cells cells;
  int padding = 0;

  /// The output is laid out as the inputs are.
  bool is_plain() const { return cells.count() == 1 && padding == 0; }
  Cell cell(int column = 0, int row = 0) const;
  /// Those that any of these rows of the output cross, in reading order.
  std::vector<Cell> cells_in(Range rows) const;
  /// The rows of the inputs that these rows of the output come from.
  Range input_rows(Range rows) const;

  Box output_data() const { return hull(cell().place, cell(cells.columns - 1, cells.rows - 1).place); }
  Box output_display() const { return cells.count() > 1 ? output_data() : display.grown(padding); }
};

/// With no padding yet. Refuses cells that do not divide the picture called `name`.
Canvas canvas_for(std::string_view name, const Box& data, const Box& display, Cells cells);

}  // namespace glow
