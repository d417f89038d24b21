// Times the engine and the library on pixels that are already in memory, and prints JSON. bench.py runs this.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/error.h"
#include "base/os/machine.h"
#include "base/stopwatch.h"
#include "glow/glow.h"
#include "image/strided.h"
#include "io/layers.h"
#include "render/engine.h"
#include "render/resident.h"
#include "shot/report.h"
#include "shot/workshop.h"

namespace glow {
namespace {

/// In memory that the device copies from at full speed.
RgbPlanes load(const std::string& path, const Device& device) {
  const auto reader = open_image(path);
  const Layers layers(*reader);
  const Layer& layer = *layers.main("another file");
  const auto planes = reader->read(layer.part, *layer.colour, reader->parts()[layer.part].data.y);
  return each_plane({planes[0], planes[1], planes[2]}, [&](const Plane& plane) {
    Plane pinned(plane.type(), plane.box(), device.allocate_host(plane.bytes()), plane.box().width());
    pinned.paste(plane);
    return pinned;
  });
}

double median_seconds(const std::function<void()>& work) {
  std::vector<double> seconds(31);
  for (Stopwatch clock; double& lap : seconds) {
    work();
    lap = clock.lap();
  }
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2];
}

void measure_cpu(const RgbPlanes& beauty, const RgbPlanes& light) {
  const Box frame = beauty[0].box();
  const auto bands = cut(frame.y, strip_rows);
  Workshop workshop(0);
  const double kernels = median_seconds([&] {
    const Plan plan = make_plan({}, {frame, frame});
    Engine engine(plan, cpu_device());
    workshop.pool.in_order(bands.size(), [&](size_t i) { return engine.gather({bands[i], {{light}}}); });
    engine.spread(workshop.pool, workshop.spectra);
    workshop.pool.for_each(bands.size(), [&](size_t i) {
      engine.composite(
          each_plane(beauty, [&](const Plane& plane) { return plane.cropped({frame.x, bands[i]}); }),
          {bands[i]});
    });
  });

  const auto interleaved = [&](const RgbPlanes& colour, std::vector<std::byte>& pixels) {
    const ptrdiff_t size = size_of(colour[0].type());
    pixels.resize(3 * colour[0].bytes());
    for (size_t c = 0; c < 3; ++c)
      copy_samples(colour[c], {&pixels[c * size], 3 * size, 3 * size * frame.width()});
    return ImageView{pixels.data(), size == 2 ? PixelType::half : PixelType::float32, frame.width(),
                     frame.height(), 3};
  };
  std::array<std::vector<std::byte>, 2> pixels;
  const std::array images{interleaved(beauty, pixels[0]), interleaved(light, pixels[1])};
  const Glow glow;
  fmt::print(R"({{"kernels": {}, "library": {}}})", kernels,
             median_seconds([&] { glow.apply(images[0], images[1]); }));
}

void measure_gpu(const RgbPlanes& beauty, const RgbPlanes& light, const Device& device) {
  const Box frame = beauty[0].box();
  const Plan plan = make_plan({}, {frame, frame});
  const auto resident = std::make_shared<Resident>(device);
  Workshop workshop(1);
  const auto glow = [&] {
    Engine engine(plan, resident);
    engine.gather({frame.y, {{light}}})();
    engine.spread(workshop.pool, workshop.spectra);
    return engine.blend(beauty, {frame.y}, Blend::add);
  };
  const double with_transfers = median_seconds([&] { glow().on_host().planes(); });
  const double copies = median_seconds([&] {
    for (const Plane& plane : light) Surface::of(plane, device);
    for (const Plane& plane : beauty) Surface::of(plane, device).on_host();
  });
  for (const RgbPlanes* colour : {&beauty, &light}) {
    for (const Plane& plane : *colour) resident->keep(plane);
  }
  const double on_device = median_seconds([&] {
    glow();
    device.finish();
  });
  fmt::print(R"({{"on device": {}, "with transfers": {}, "copies": {}}})", on_device, with_transfers, copies);
}

void measure(std::span<char*> arguments) {
  if (arguments.size() != 4) fail("usage: glowbench BEAUTY MASK DEVICE");
  const DeviceChoice choice = parse_device(arguments[3]);
  const Device& device = open_device(choice);
  const RgbPlanes beauty = load(arguments[1], device);
  const RgbPlanes light = load(arguments[2], device);
  device.is_cpu() ? measure_cpu(beauty, light) : measure_gpu(beauty, light, device);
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
