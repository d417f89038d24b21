#include "io/reader.h"

#include "base/error.h"
#include "io/exr/exr_reader.h"
#include "io/files.h"
#include "io/module.h"

namespace glow {

std::shared_ptr<const Reader> open_image(const std::string& path, int threads) {
  constexpr std::string_view exr_magic = "\x76\x2f\x31\x01";
  const std::string start = read_start(path, exr_magic.size());
  if (start == exr_magic) return std::make_shared<ExrReader>(path);
  if (start.empty()) fail("{}: the file is empty", path);
  return formats_module().open(path, threads);
}

}  // namespace glow
