#include "movie/raw_video.h"

#include <fmt/format.h>

#include <cmath>

#include "base/bytes.h"
#include "io/interleaved.h"

namespace glow {
namespace {

/// Plain RGB is interleaved, because ffmpeg's way from other 8-bit RGB to planes is not exact.
std::span<std::byte> bytes_in(const Interleaved& pixels) {
  return std::as_writable_bytes(std::span(pixels.data(), pixels.bytes()));
}

/// Of planes without padding, in the pipe's order. That starts with green.
std::vector<std::span<std::byte>> bytes_in(std::span<const Plane> planes, const Coding& coding) {
  std::vector<std::span<std::byte>> all;
  for (size_t i = 0; i < planes.size(); ++i) {
    const Plane& plane = planes[coding.matrix == Coding::rgb && i < 3 ? (i + 1) % 3 : i];
    all.emplace_back(plane.row(0).data(), plane.bytes());
  }
  return all;
}

/// 0 for 4:4:4, 1 for 4:2:2 and 2 for 4:2:0.
size_t halvings(const Coding& coding) { return coding.shift_x + coding.shift_y; }

/// The four bytes by which ffmpeg knows pixel_format().
std::string four_cc(const Coding& coding) {
  if (coding.is_plain()) return coding.has_alpha ? "RGBA" : "RGB\x18";
  if (coding.bits == 8 && !coding.has_alpha) return std::array{"444P", "Y42B", "I420"}.at(halvings(coding));
  return {coding.matrix == Coding::rgb ? 'G' : 'Y', coding.has_alpha ? '4' : '3',
          std::array<char, 3>{0, 10, 11}.at(halvings(coding)), static_cast<char>(coding.bits)};
}

std::string eight_bytes(uint64_t number) { return bytes_of(number >> 32, 4) + bytes_of(number, 4); }

/// What comes before the content of one of Matroska's elements.
std::string head(std::string_view id, uint64_t size) {
  return std::string(id) + eight_bytes(size | uint64_t{1} << 56);
}
std::string element(std::string_view id, const std::string& content) {
  return head(id, content.size()) + content;
}
std::string element(std::string_view id, uint64_t number) { return element(id, eight_bytes(number)); }

uint64_t nanoseconds(double seconds) { return std::llround(seconds * 1e9); }

namespace id {
constexpr std::string_view header = "\x1a\x45\xdf\xa3", doc_type = "\x42\x82", segment = "\x18\x53\x80\x67";
constexpr std::string_view info = "\x15\x49\xa9\x66", timestamp_scale = "\x2a\xd7\xb1";
constexpr std::string_view tracks = "\x16\x54\xae\x6b", track = "\xae", number = "\xd7", type = "\x83";
constexpr std::string_view codec = "\x86", default_duration = "\x23\xe3\x83";
constexpr std::string_view video = "\xe0", width = "\xb0", height = "\xba", four_cc = "\x2e\xb5\x24";
constexpr std::string_view cluster = "\x1f\x43\xb6\x75", timestamp = "\xe7";
constexpr std::string_view block_group = "\xa0", block = "\xa1", duration = "\x9b";
}  // namespace id

}  // namespace

std::string pixel_format(const Coding& coding) {
  if (coding.is_plain()) return coding.has_alpha ? "rgba" : "rgb24";
  const std::string depth = coding.bits > 8 ? fmt::format("{}le", coding.bits) : "";
  const std::string_view alpha = coding.has_alpha ? "a" : "";
  if (coding.matrix == Coding::rgb) return fmt::format("gbr{}p{}", alpha, depth);
  return fmt::format("yuv{}{}p{}", alpha, std::array{444, 422, 420}.at(halvings(coding)), depth);
}

std::optional<std::vector<Plane>> read_frame(const Process& ffmpeg, const Coding& coding, const Box& frame) {
  std::vector<Plane> planes = coding.planes(frame);
  const Interleaved pixels =
      coding.is_plain() ? Interleaved(coding.type(), planes.size(), frame) : Interleaved();
  for (const std::span<std::byte> bytes :
       coding.is_plain() ? std::vector{bytes_in(pixels)} : bytes_in(planes, coding)) {
    if (ffmpeg.read(bytes) < bytes.size()) return std::nullopt;
  }
  if (coding.is_plain()) pixels.copy_to(planes);
  return planes;
}

FrameSender::FrameSender(Process& ffmpeg, const Coding& coding, const Box& frame, Ratio frames_a_second)
    : ffmpeg_(ffmpeg), coding_(coding) {
  constexpr uint64_t unknown_size = (uint64_t{1} << 56) - 1;
  const std::string video = element(id::width, frame.width()) + element(id::height, frame.height()) +
                            element(id::four_cc, four_cc(coding));
  const std::string track =
      element(id::number, 1) + element(id::type, 1) + element(id::codec, "V_UNCOMPRESSED") +
      element(id::default_duration, nanoseconds(1 / frames_a_second.value())) + element(id::video, video);
  const std::string start =
      element(id::header, element(id::doc_type, "matroska")) + head(id::segment, unknown_size) +
      element(id::info, element(id::timestamp_scale, 1)) + element(id::tracks, element(id::track, track));
  ffmpeg_.write(std::as_bytes(std::span(start)));
}

void FrameSender::send(std::span<const Plane> planes, double start, double end) const {
  const Interleaved pixels = coding_.is_plain() ? Interleaved::of(planes) : Interleaved();
  const auto pieces = coding_.is_plain() ? std::vector{bytes_in(pixels)} : bytes_in(planes, coding_);
  size_t size = 0;
  for (const std::span<std::byte> piece : pieces) size += piece.size();

  // From the inside out. The block is of track 1, at its cluster's time.
  std::string heads("\x81\0\0\0", 4);
  const auto enclose = [&](std::string_view outer, const std::string& in_front) {
    heads = head(outer, in_front.size() + heads.size() + size) + in_front + heads;
  };
  enclose(id::block, "");
  enclose(id::block_group, element(id::duration, nanoseconds(end) - nanoseconds(start)));
  enclose(id::cluster, element(id::timestamp, nanoseconds(start)));
  ffmpeg_.write(std::as_bytes(std::span(heads)));
  for (const std::span<std::byte> piece : pieces) ffmpeg_.write(piece);
}

}  // namespace glow
