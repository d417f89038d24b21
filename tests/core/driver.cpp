// Glows raw images with the core alone, so that the accuracy tests can run it on another platform.
//
// usage: glow_core_driver REQUEST
// Each line of REQUEST is a name, a space and a value. The name is an option of a look, or one of those
// below. An image is a line "TYPE WIDTH HEIGHT CHANNELS", and then its interleaved samples.

#include <cstdio>
#include <fstream>
#include <sstream>

#include "base/os/allocate.h"
#include "base/parse.h"
#include "look/load.h"
#include "render/memory/memory_renderer.h"
#include "render/memory/named_images.h"
#include "render/memory/pixel_stream.h"

namespace glow {
namespace {

std::string read_whole(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) fail("{}: cannot be opened", path);
  return (std::ostringstream() << file.rdbuf()).str();
}

char* bytes_of(const Pixels& pixels) { return reinterpret_cast<char*>(pixels.first.host.get()); }
std::streamsize size_of(const Pixels& pixels) { return pixels.row_stride * pixels.box.height(); }

Pixels read_image(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string type;
  int width = 0;
  int height = 0;
  int channels = 0;
  (file >> type >> width >> height >> channels).ignore();
  Pixels pixels =
      Pixels::interleaved({}, static_cast<SampleType>(parse_choice(type, "uint8|uint16|half|float")),
                          {{0, width}, {0, height}}, channels);
  pixels.first = allocate(size_of(pixels));
  if (!file.read(bytes_of(pixels), size_of(pixels))) fail("{}: is cut short", path);
  return pixels;
}

void run(const std::string& request_path) {
  LookRequest request;
  NamedImages images;
  MemoryJob job;
  std::string output_path;
  int threads = 0;
  std::istringstream lines(read_whole(request_path));
  for (std::string name, value; lines >> name && std::getline(lines.ignore(), value);) {
    if (name == "beauty") {
      job.beauty = read_image(value);
    } else if (name == "mask" || name == "protect") {
      (name == "mask" ? job.mask : job.holdout) = read_image(value);
    } else if (name == "image") {
      images.add(value, read_image(value + ".raw"));
    } else if (name == "output") {
      job.output = read_image(output_path = value);
    } else if (name == "threads") {
      threads = parse_integer(value, 1);
    } else {
      request.add(name, value);
    }
  }

  RenderContext context(threads);
  const MemoryRenderer renderer(request.load({read_whole, [](const std::string&) { return false; }}).look,
                                context);
  images.supply(job, renderer.look(), context);
  renderer.render(job);
  // The output's file already has its first line.
  std::fstream file(output_path, std::ios::binary | std::ios::in | std::ios::out);
  if (!file.seekp(-size_of(job.output), std::ios::end)
           .write(bytes_of(job.output), size_of(job.output))
           .flush())
    fail("{}: cannot be written", output_path);
}

}  // namespace
}  // namespace glow

int main(int count, char** arguments) {
  try {
    if (count != 2) glow::fail("usage: glow_core_driver REQUEST");
    glow::run(arguments[1]);
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
