// Times the engine alone, on pixels that are already in memory. bench.py runs this.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/error.h"
#include "base/machine.h"
#include "engine/engine.h"
#include "io/layers.h"
#include "job/load_look.h"
#include "job/report.h"

namespace glow {
namespace {

Colour load(const std::string& path) {
  const auto reader = open_image(path);
  const Layers layers(*reader);
  const Layer& layer = *layers.main("another file");
  const auto planes = reader->read(layer.part, *layer.colour, reader->parts()[layer.part].data.y);
  return {planes[0], planes[1], planes[2]};
}

void glow_once(const Look& look, const Colour& beauty, const Colour& light, ThreadPool& pool) {
  const Box frame = beauty[0].box();
  const Plan plan = make_plan(look, {frame, frame});
  const auto bands = cut(frame.y, strip_rows);
  Engine engine(plan);
  pool.in_order(bands.size(), [&](size_t i) { return engine.gather({bands[i], {{light}}}); });
  engine.spread(pool);
  pool.for_each(bands.size(), [&](size_t i) {
    engine.composite(
        each_plane(beauty, [&](const Plane& plane) { return plane.cropped({frame.x, bands[i]}); }),
        {bands[i]});
  });
}

void measure(std::span<char*> arguments) {
  if (arguments.size() < 3) fail("usage: glowbench BEAUTY MASK [LOOK]");
  const Colour beauty = load(arguments[1]);
  const Colour light = load(arguments[2]);
  const Look look = load_look(arguments.size() > 3 ? arguments[3] : "default");
  ThreadPool pool(usable_cores());
  std::vector<double> seconds(31);
  for (Stopwatch clock; double& lap : seconds) {
    glow_once(look, beauty, light, pool);
    lap = clock.lap();
  }
  std::ranges::sort(seconds);
  fmt::print("{{\"seconds\": {}}}\n", seconds[seconds.size() / 2]);
}

}  // namespace
}  // namespace glow

int main(int count, char** arguments) {
  try {
    glow::keep_freed_memory();
    glow::measure({arguments, static_cast<size_t>(count)});
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
