#include "io/reader.h"

#include <numeric>

#include "base/error.h"
#include "io/animation.h"
#include "io/exr/exr_reader.h"
#include "io/files.h"
#include "io/module.h"
#include "io/png/chunks.h"

namespace glow {

std::vector<Plane> Reader::read_all(size_t part, Range rows) const {
  std::vector<size_t> channels(parts_[part].channels.size());
  std::ranges::iota(channels, 0);
  return read(part, channels, rows);
}

std::shared_ptr<const Reader> open_image(const std::string& path, const ReadOptions& options) {
  const std::string start = read_start(path, 12);
  if (start.empty()) fail("{}: the file is empty", path);
  if (start.starts_with("\x76\x2f\x31\x01")) return std::make_shared<ExrReader>(path);
  if (start.starts_with(png::signature) || start.starts_with("\xff\xd8\xff"))
    return png_jpeg_module().open(path, options);
  if (!video_container(start).empty()) fail("{}: is a movie, where only an image will do", path);
  const bool is_webp = start.starts_with("RIFF") && start.ends_with("WEBP");
  return is_webp ? webp_module().open(path, options) : formats_module().open(path, options);
}

}  // namespace glow
