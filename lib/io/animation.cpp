#include "io/animation.h"

#include <cmath>

#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"
#include "io/files.h"
#include "io/png/chunks.h"
#include "io/reader.h"

namespace glow {
namespace {

/// Empty unless the file is of a format that can hold an animation, and its `start` does not rule one out.
std::string_view possible_animation(std::string_view start) {
  if (start.starts_with("RIFF") && start.size() > 20 && start.substr(8, 8) == "WEBPVP8X")
    return (start[20] & 2) != 0 ? "webp" : "";
  if (!start.starts_with(png::signature)) return "";
  for (size_t at = png::signature.size(); at + 8 <= start.size();
       at += size_t{12} + number_at(start, at, 4)) {
    if (start.substr(at + 4, 4) == "acTL") break;
    if (start.substr(at + 4, 4) == "IDAT") return "";
  }
  return "apng";
}

}  // namespace

int64_t Timing::duration(size_t frame, int parts) const {
  return std::llround(seconds(frame + 1) * parts) - std::llround(seconds(frame) * parts);
}

GifOutline outline_of_gif(const std::string& path) {
  const std::string file = read_file(path, UINT32_MAX);
  const auto palette_bytes = [&](size_t flags_at) -> size_t {
    const uint32_t flags = number_at(file, flags_at, 1);
    return (flags & 0x80) != 0 ? 6 << (flags & 7) : 0;
  };
  GifOutline outline;
  size_t at = 13 + palette_bytes(10);
  // An image or an extension is a header, and then pieces that each start with their length.
  while (at < file.size() && (file[at] == ',' || file[at] == '!')) {
    if (file[at] == ',') ++outline.frames;
    at += file[at] == ',' ? 11 + palette_bytes(at + 9) : 2;
    for (size_t length = 1; length > 0; at += 1 + length) length = number_at(file, at, 1);
  }
  outline.is_cut = at > file.size();
  return outline;
}

std::string_view video_container(std::string_view start) {
  if (start.starts_with("\x1a\x45\xdf\xa3")) return "matroska";
  if (start.size() < 12 || !is_listed("ftyp,moov,mdat,wide,free", start.substr(4, 4))) return "";
  const bool is_a_photograph = is_listed("heic,heix,mif1,avif,crx ", start.substr(8, 4));
  return is_a_photograph ? "" : "mov";
}

std::string_view movie_container(const std::string& path) {
  try {
    const std::string start = read_start(path, 4096);
    if (start.starts_with("GIF8")) return outline_of_gif(path).frames > 1 ? "gif" : "";
    const std::string_view animation = possible_animation(start);
    if (animation.empty()) return video_container(start);
    return open_image(path)->parts()[0].has_more_frames ? animation : "";
  } catch (const Error& error) {
    // Whatever then opens it as an image says what is wrong.
    if (error.kind() == Error::Kind::memory) throw;
    return "";
  }
}

}  // namespace glow
