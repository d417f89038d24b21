// Times the renderer and the library on pixels that are already in memory, and prints JSON. bench.py runs
// this.

#include <glow/glow.h>

#include <algorithm>
#include <cstdio>

#include "base/os/machine.h"
#include "base/stopwatch.h"
#include "io/layers.h"
#include "render/frame.h"
#include "render/memory/pixel_stream.h"

namespace glow {
namespace {

using Work = std::map<std::string, std::function<void()>>;

/// Planar RGB, in memory that the device copies from at full speed.
Pixels load(const std::string& path, const Device& device) {
  const auto reader = open_image(path);
  const Layers layers(*reader);
  const Layer& layer = *layers.main("another file");
  const auto planes = reader->read(layer.part, *layer.colour, reader->parts()[layer.part].data.y);
  Pixels pixels = Pixels::of(planes[0]);
  pixels.channels = 3;
  pixels.row_stride = static_cast<ptrdiff_t>(planes[0].row_bytes());
  pixels.channel_stride = static_cast<ptrdiff_t>(planes[0].bytes());
  pixels.first = device.allocate_host(3 * planes[0].bytes());
  pack(planes, pixels);
  return pixels;
}

Pixels copy_to(const Device& device, Pixels pixels) {
  pixels.first = device.upload(pixels.first, 3 * pixels.channel_stride);
  return pixels;
}

/// A copy on the host, with its channels interleaved or planar.
Pixels rearranged(const Pixels& planar, bool interleave) {
  Pixels copy = interleave ? Pixels::interleaved({}, planar.type, planar.box, 3) : planar;
  copy.first = allocate(3 * planar.channel_stride);
  pack(std::array{planar.plane(0), planar.plane(1), planar.plane(2)}, copy);
  return copy;
}

ImageView view_of(const Pixels& pixels) {
  return {.pixels = std::bit_cast<void*>(pixels.address()),
          .type = pixels.type == SampleType::half ? PixelType::half : PixelType::float32,
          .width = pixels.box.width(),
          .height = pixels.box.height(),
          .channels = pixels.channels,
          .pixel_stride = pixels.pixel_stride,
          .row_stride = pixels.row_stride,
          .channel_stride = pixels.channel_stride};
}

/// The default look's kernels alone: nothing is planned, guessed or checked, and the result is not kept.
class Kernels {
 public:
  Kernels(const Pixels& beauty, const Pixels& light, const Device& device, RenderContext& context)
      : beauty_("the beauty", beauty, device),
        light_("the light", light, device),
        device_(device),
        context_(context) {
    const Pictures pictures{
        .geometry = {beauty.box, beauty.box},
        .beauty = beauty_.picture(),
        .glows = {{.mask = light_.picture(), .mask_kind = GlowPictures::MaskKind::emission}},
        .block_rows = device.is_cpu() ? 1 : beauty.box.height(),
        .is_on_gpu = beauty.first.gpu != nullptr};
    Guesses guesses;
    Report unread;
    reading_ = read_pictures(pictures, {}, 0, guesses, context.pool, unread);
    plan_ = std::make_shared<PreparedPlan>(Look{}, reading_, 0);
  }

  void run() const {
    Frame frame(reading_, plan_, device_, context_);
    frame.spread(nullptr);
    frame.for_each_band(1, nullptr, [&](Band& band) {
      frame.result(band, false);
      return std::vector<Plane>();
    });
    device_.finish();
  }

 private:
  PixelStream beauty_;
  PixelStream light_;
  const Device& device_;
  RenderContext& context_;
  Reading reading_;
  std::shared_ptr<PreparedPlan> plan_;
};

/// Runs each a few times in turn, so that a busy spell of the machine slows them all.
void print_medians(const Work& work) {
  std::map<std::string, std::vector<double>> laps;
  for (int round = 0; round < 8; ++round) {
    for (const auto& [name, run] : work) {
      run();
      Stopwatch clock;
      for (int lap = 0; lap < 4; ++lap) {
        run();
        laps[name].push_back(clock.lap());
      }
    }
  }
  for (char before = '{'; auto& [name, seconds] : laps) {
    std::ranges::sort(seconds);
    fmt::print(R"({}"{}": {})", std::exchange(before, ','), name, seconds[seconds.size() / 2]);
  }
  fmt::print("}}");
}

void measure_cpu(const Pixels& beauty, const Pixels& light) {
  RenderContext context(0);
  const Kernels kernels(beauty, light, cpu_device(), context);
  const Glow glow;
  const auto library = [&](bool interleave) {
    return [&glow, own = rearranged(beauty, interleave), mask = rearranged(light, interleave)] {
      glow.apply(view_of(own), view_of(mask));
    };
  };
  print_medians(
      {{"kernels", [&] { kernels.run(); }}, {"library", library(true)}, {"planar library", library(false)}});
}

void measure_gpu(const Pixels& beauty, const Pixels& light, const Device& device) {
  RenderContext context(1);
  const Kernels from_host(beauty, light, device, context);
  const Kernels on_device(copy_to(device, beauty), copy_to(device, light), device, context);
  const auto copies = [&] {
    copy_to(device, light);
    device.download(copy_to(device, beauty).first, 3 * beauty.channel_stride);
  };
  print_medians({{"on device", [&] { on_device.run(); }},
                 {"with transfers", [&] { from_host.run(); }},
                 {"copies", copies}});
}

void measure(std::span<char*> arguments) {
  if (arguments.size() != 4) fail("usage: glowbench BEAUTY MASK DEVICE");
  const DeviceChoice choice = parse_device(arguments[3]);
  const Device& device = open_device(choice);
  const Pixels beauty = load(arguments[1], device);
  const Pixels light = load(arguments[2], device);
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
