#include "job/sheet.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <list>

#include "base/error.h"
#include "base/machine.h"
#include "job/glow_pass.h"
#include "plan/resize.h"

namespace glow {
namespace {

/// Pictures of one size in rows, each above its label.
class Sheet {
 public:
  Sheet(const Box& display, int tiles, int columns) : columns_(columns) {
    // As large as fits a 4K screen, but never enlarged, and wide enough for a label.
    const double scale = std::min({1.0, 3840.0 / columns / display.width(), 1080.0 / display.height()});
    picture_ = {{0, std::max(1, static_cast<int>(display.width() * scale))},
                {0, std::max(1, static_cast<int>(display.height() * scale))}};
    label_height_ = std::clamp(picture_.width() / 22, 20, 44);
    cell_width_ = std::max(picture_.width(), 200) + gap;
    cell_height_ = picture_.height() + label_height_ + gap;
    const Box box{{0, columns * cell_width_ + gap},
                  {0, round_up(tiles, columns) / columns * cell_height_ + gap}};
    require_memory("the contact sheet", 3 * sizeof(float) * box.area());
    for (Plane& plane : colour_) plane = Plane::filled(0.02F, box);
  }

  /// Adds `window` of the image that `rows` gives in bands.
  void add(const std::string& label, const Box& window, ThreadPool& pool,
           const std::function<Colour(Range)>& rows) {
    const int left = gap + count_ % columns_ * cell_width_;
    const int top = gap + count_ / columns_ * cell_height_;
    ++count_;
    const Box place = picture_.moved(left, top);
    const std::vector<Step> steps = resize(window, place);
    const auto bands = cut(place.y, std::max(1, 2 * strip_rows * place.height() / window.height()));
    pool.for_each(bands.size(), [&](size_t i) {
      const Colour small =
          filtered(rows(overlap(window.y, rows_needed(steps, bands[i]))), window, steps, {place.x, bands[i]});
      for (size_t c = 0; c < 3; ++c) colour_[c].paste(small[c]);
    });
    const Plane text = formats_module().draw_text(
        label, {{left, left + cell_width_ - gap}, {place.y.end, place.y.end + label_height_}});
    for (const Plane& plane : colour_) plane.paste(text);
  }

  const Colour& colour() const { return colour_; }

 private:
  static constexpr int gap = 6;
  int columns_;
  Box picture_;
  int label_height_;
  int cell_width_;
  int cell_height_;
  int count_ = 0;
  Colour colour_;
};

std::function<Colour(Range)> rows_of(const GlowPass& pass, Colour Picture::* which) {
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
  std::function<Colour(Range)> rows;
};

void add_stages(const GlowPass& pass, size_t which, std::vector<Tile>& tiles) {
  const Spread& spread = pass.plan().spreads[which];
  // With dispersion each channel has a spread, and green stands for the three.
  if (!spread.channels.contains(1)) return;
  for (size_t index = 0; index + 1 < spread.stages.size(); ++index) {
    const Box& box = spread.stages[index].box;
    Colour buffer = pass.engine().stage(which, index);
    tiles.push_back({spread.stages[index].name, box, [=](Range) { return buffer; }});
    // What a shader has between the two passes of its blur.
    if (const Step* step = index == 0 ? first_blur_along_x(spread) : nullptr) {
      tiles.push_back({"blurred along x", box,
                       [=](Range rows) { return filtered(buffer, box, {step, 1}, {box.x, rows}); }});
    }
  }
}

Colour buffers_sheet(const FrameJob& job, Inputs& inputs, Workshop& workshop, Report& report) {
  const Box& display = inputs.geometry().display;
  std::list<GlowPass> passes;
  const auto run = [&](const Show& show, Report& heard) -> const GlowPass& {
    passes.emplace_back(inputs, job, job.look, show, workshop, heard).spread(heard);
    return passes.back();
  };
  const GlowPass& pass = run(job.show, report);
  std::vector<Tile> tiles{{"beauty", display, rows_of(pass, &Picture::before)},
                          {"source", display, [&](Range rows) { return pass.source_rows(rows); }}};
  for (size_t which = 0; which < pass.plan().spreads.size(); ++which) add_stages(pass, which, tiles);
  const int octaves = octave_count(job.look);
  for (int octave = 1; octaves > 1 && octave <= octaves; ++octave) {
    Report unread;
    tiles.push_back({fmt::format("octave {}", octave), display,
                     rows_of(run({Show::Kind::octave, octave}, unread), &Picture::glow)});
  }
  tiles.push_back({"glow", display, rows_of(pass, &Picture::glow)});
  tiles.push_back({"result", display, rows_of(pass, &Picture::shown)});

  const auto count = static_cast<int>(tiles.size());
  Sheet sheet(display, count, columns_for(count));
  for (const auto& [label, window, rows] : tiles) sheet.add(label, window, workshop.pool, rows);
  return sheet.colour();
}

Colour wedge_sheet(const FrameJob& job, Inputs& inputs, Workshop& workshop, Report& report) {
  std::vector<std::vector<Setting>> tiles;
  for (const Setting& across : job.wedges[0]) tiles.push_back({across});
  if (job.wedges.size() == 2) {
    tiles.clear();
    for (const Setting& down : job.wedges[1]) {
      for (const Setting& across : job.wedges[0]) tiles.push_back({across, down});
    }
  }
  std::vector<Look> looks;
  looks.reserve(tiles.size());
  for (const auto& settings : tiles) looks.push_back(with_settings(job.look, settings));

  const Box& display = inputs.geometry().display;
  const auto count = static_cast<int>(tiles.size());
  Sheet sheet(display, count,
              job.wedges.size() == 2 ? static_cast<int>(job.wedges[0].size()) : columns_for(count));
  const ColourSpace sheet_space = inputs.working_space(inputs.beauty(), job.look);
  for (size_t i = 0; i < tiles.size(); ++i) {
    std::string label;
    for (const Setting& setting : tiles[i])
      label += fmt::format("{} = {}    ", setting.field->name, setting.text);
    Report unread;
    Report& heard = i == 0 ? report : unread;
    GlowPass pass(inputs, job, looks[i], job.show, workshop, heard);
    pass.spread(heard);
    const Recolour recolour(inputs.working_space(inputs.beauty(), looks[i]), SampleType::float32,
                            sheet_space);
    sheet.add(label, display, workshop.pool,
              [&](Range rows) { return recolour(rows_of(pass, &Picture::shown)(rows)); });
  }
  return sheet.colour();
}

}  // namespace

Colour make_sheet(const FrameJob& job, Inputs& inputs, Workshop& workshop, Report& report) {
  return (job.wedges.empty() ? buffers_sheet : wedge_sheet)(job, inputs, workshop, report);
}

}  // namespace glow
