#pragma once

#include <functional>
#include <string>

#include "base/thread_pool.h"
#include "image/plane.h"

namespace glow {

/// Pictures of one size in rows, each above its label.
struct SheetGrid {
  static constexpr int gap = 6;

  SheetGrid(const Box& display, int tiles, int across);

  int columns;
  Box picture;
  int label_height;
  int cell_width;
  int cell_height;
  Box box;
};

/// Such a grid, as it is filled.
class SheetPage {
 public:
  struct Tile {
    std::string label;
    Box window;
    /// Gives the image in bands.
    std::function<RgbPlanes(Range)> rows;
  };

  SheetPage(const SheetGrid& grid, ThreadPool& pool);

  /// Draws the tile's window in the next place.
  void add(const Tile& tile);
  const RgbPlanes& colour() const { return colour_; }

 private:
  SheetGrid grid_;
  ThreadPool& pool_;
  int count_ = 0;
  RgbPlanes colour_;
};

}  // namespace glow
