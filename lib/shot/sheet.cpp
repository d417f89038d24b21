#include "shot/sheet.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <future>
#include <utility>

#include "base/error.h"
#include "plan/resize.h"

namespace glow {
namespace {

/// Pictures of one size in rows, each above its label.
struct Grid {
  static constexpr int gap = 6;

  Grid(const Box& display, int tiles, int across) : columns(across) {
    // As large as fits a 4K screen, but never enlarged, and wide enough for a label.
    const double scale = std::min({1.0, 3840.0 / columns / display.width(), 1080.0 / display.height()});
    picture = {{0, std::max(1, static_cast<int>(display.width() * scale))},
               {0, std::max(1, static_cast<int>(display.height() * scale))}};
    label_height = std::clamp(picture.width() / 22, 20, 44);
    cell_width = std::max(picture.width(), 200) + gap;
    cell_height = picture.height() + label_height + gap;
    box = {{0, columns * cell_width + gap}, {0, round_up(tiles, columns) / columns * cell_height + gap}};
  }

  int columns;
  Box picture;
  int label_height;
  int cell_width;
  int cell_height;
  Box box;
};

std::function<RgbPlanes(Range)> rows_of(const GlowPass& pass, RgbPlanes Picture::* which) {
  return [&pass, which](Range rows) {
    Band band(rows);
    return pass.picture(band, which == &Picture::glow).*which;
  };
}

int columns_for(int tiles) { return tiles <= 3 ? tiles : static_cast<int>(std::ceil(std::sqrt(tiles))); }

/// Null for a spread that does not blur its first buffer.
const Step* first_blur_along_x(const Spread& spread) {
  for (const Stage& stage : spread.stages) {
    for (const Path& path : stage.paths) {
      if (path.from == 0 && !path.steps.empty() && path.steps.back().kind == Step::Kind::slide)
        return &path.steps.back();
    }
  }
  return nullptr;
}

struct Tile {
  std::string label;
  Box window;
  std::function<RgbPlanes(Range)> rows;
};

/// Their rows can be asked for once the pass has been spread.
std::vector<Tile> stage_tiles(const GlowPass& pass) {
  std::vector<Tile> tiles;
  for (size_t which = 0; which < pass.plan().spreads.size(); ++which) {
    const Spread& spread = pass.plan().spreads[which];
    // With dispersion each channel has a spread, and green stands for the three.
    for (size_t index = 0; spread.channels.contains(1) && index + 1 < spread.stages.size(); ++index) {
      const Box& box = spread.stages[index].box;
      // Once, because from a GPU it is a copy.
      const auto once = std::async(std::launch::deferred, [&pass, which, index] {
                          return pass.engine().stage(which, index);
                        }).share();
      const auto buffer = [once] { return std::shared_future(once).get(); };
      tiles.push_back({spread.stages[index].name, box, [=](Range) { return buffer(); }});
      // What a shader has between the two passes of its blur.
      if (const Step* step = index == 0 ? first_blur_along_x(spread) : nullptr) {
        tiles.push_back({"blurred along x", box,
                         [=](Range rows) { return filtered(buffer(), box, {step, 1}, {box.x, rows}); }});
      }
    }
  }
  return tiles;
}

}  // namespace

class ContactSheet::Canvas {
 public:
  Canvas(const Grid& grid, ThreadPool& pool) : grid_(grid), pool_(pool) {
    for (Plane& plane : colour_) plane = Plane::filled(0.02F, grid.box);
  }

  /// Adds the tile's `window` of the image that its `rows` gives in bands.
  void add(const Tile& tile) {
    const int left = Grid::gap + count_ % grid_.columns * grid_.cell_width;
    const int top = Grid::gap + count_ / grid_.columns * grid_.cell_height;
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
        {{left, left + grid_.cell_width - Grid::gap}, {place.y.end, place.y.end + grid_.label_height}});
    for (const Plane& plane : colour_) plane.paste(text);
  }

  const RgbPlanes& colour() const { return colour_; }

 private:
  Grid grid_;
  ThreadPool& pool_;
  int count_ = 0;
  RgbPlanes colour_;
};

ContactSheet::ContactSheet(const FrameJob& job, Inputs& inputs, Workshop& workshop, Report& report)
    : job_(job), inputs_(inputs), pool_(workshop.pool) {
  // Now, so that the memory that it takes is known.
  formats_module();
  Report unread;
  for (const Look& look : job.looks())
    passes_.emplace_back(inputs, job, look, job.show, workshop, passes_.empty() ? report : unread);
  tiles_ = static_cast<int>(passes_.size());
  if (job.wedges.empty()) {
    const int octaves = octave_count(job.look);
    for (int octave = 1; octaves > 1 && octave <= octaves; ++octave)
      passes_.emplace_back(inputs, job, job.look, Show{Show::Kind::octave, octave}, workshop, unread);
    // With the beauty, the source, the glow and the result.
    tiles_ = static_cast<int>(4 + stage_tiles(passes_.front()).size() + passes_.size() - 1);
  }
  columns_ = job.wedges.size() == 2 ? static_cast<int>(job.wedges[0].size()) : columns_for(tiles_);
}

Box ContactSheet::box() const { return Grid(inputs_.geometry().display, tiles_, columns_).box; }

uint64_t ContactSheet::memory_needed() const {
  uint64_t largest = 0;
  for (const GlowPass& pass : passes_) largest = std::max(largest, pass.memory_needed(2 * strip_rows));
  // The stages of the whole look stay while each octave is made.
  return 3 * sizeof(float) * box().area() + (job_.wedges.empty() ? 2 : 1) * largest;
}

RgbPlanes ContactSheet::draw(Report& report) {
  Canvas canvas(Grid(inputs_.geometry().display, tiles_, columns_), pool_);
  job_.wedges.empty() ? draw_buffers(canvas, report) : draw_wedges(canvas, report);
  return canvas.colour();
}

void ContactSheet::draw_buffers(Canvas& canvas, Report& report) {
  const Box& display = inputs_.geometry().display;
  GlowPass& pass = passes_.front();
  pass.spread(report);
  canvas.add({"beauty", display, rows_of(pass, &Picture::before)});
  canvas.add({"source", display, [&](Range rows) { return pass.source_rows(rows); }});
  for (const Tile& tile : stage_tiles(pass)) canvas.add(tile);
  for (int octave = 1; passes_.size() > 1; ++octave) {
    const auto alone = std::next(passes_.begin());
    Report unread;
    alone->spread(unread);
    canvas.add({fmt::format("octave {}", octave), display, rows_of(*alone, &Picture::glow)});
    passes_.erase(alone);
  }
  canvas.add({"glow", display, rows_of(pass, &Picture::glow)});
  canvas.add({"result", display, rows_of(pass, &Picture::shown)});
}

void ContactSheet::draw_wedges(Canvas& canvas, Report& report) {
  const ColourSpace sheet_space = inputs_.working_space(inputs_.beauty(), job_.look);
  Report unread;
  for (const std::vector<Setting>& settings : job_.tiles()) {
    std::string label;
    for (const Setting& setting : settings)
      label += fmt::format("{} = {}    ", setting.field->name, setting.text);
    GlowPass& pass = passes_.front();
    pass.spread(std::cmp_equal(passes_.size(), tiles_) ? report : unread);
    const Recolour recolour(inputs_.working_space(inputs_.beauty(), with_settings(job_.look, settings)),
                            SampleType::float32, sheet_space);
    canvas.add({label, inputs_.geometry().display,
                [&](Range rows) { return recolour(rows_of(pass, &Picture::shown)(rows)); }});
    passes_.pop_front();
  }
}

}  // namespace glow
