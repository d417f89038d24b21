// What libpng alone needs to read and write each PNG of a folder, on every core.

#include <png.h>

#include <cstdio>
#include <filesystem>
#include <vector>

#include "base/error.h"
#include "base/os/machine.h"
#include "base/thread_pool.h"

namespace {

namespace fs = std::filesystem;

void copy_png(const fs::path& from, const fs::path& to) {
  png_image image{.version = PNG_IMAGE_VERSION};
  if (!png_image_begin_read_from_file(&image, from.c_str())) glow::fail("{}: cannot read", from.string());
  std::vector<png_byte> pixels(PNG_IMAGE_SIZE(image));
  if (!png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) ||
      !png_image_write_to_file(&image, to.c_str(), 0, pixels.data(), 0, nullptr))
    glow::fail("{}: cannot copy", from.string());
}

}  // namespace

int main(int count, char** arguments) {
  try {
    if (count != 3) glow::fail("usage: libpng_copy FROM TO");
    const std::vector<fs::path> files(fs::directory_iterator(arguments[1]), {});
    const fs::path to = arguments[2];
    fs::create_directories(to);
    glow::ThreadPool(glow::usable_cores()).for_each(files.size(), [&](size_t i) {
      copy_png(files[i], to / files[i].filename());
    });
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
