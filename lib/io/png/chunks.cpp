#include "io/png/chunks.h"

#include <zlib-ng.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "base/bytes.h"
#include "base/text.h"
#include "io/labels/exif.h"
#include "io/labels/icc.h"
#include "io/labels/stamp.h"

namespace glow::png {
namespace {

using namespace std::string_literals;

/// gAMA and cHRM hold numbers times this.
constexpr double unit = 100'000;
constexpr double inches_a_metre = 1 / 0.0254;

/// Empty if the stream is damaged or gives more than is left of `room`.
std::string inflated(std::string_view stream, size_t& room) {
  for (size_t size = 4 * stream.size() + 1024; room > 0; size *= 8) {
    std::string text(std::min(size, room), '\0');
    size_t length = text.size();
    const int status =
        zng_uncompress(reinterpret_cast<uint8_t*>(text.data()), &length, as_octets(stream), stream.size());
    if (status == Z_BUF_ERROR && text.size() < room) continue;
    room -= std::min(length, room);
    return status == Z_OK ? text.substr(0, length) : "";
  }
  return "";
}

std::string deflated(std::string_view text) {
  size_t length = zng_compressBound(text.size());
  std::string stream(length, '\0');
  if (zng_compress(reinterpret_cast<uint8_t*>(stream.data()), &length, as_octets(text), text.size()) != Z_OK)
    throw std::bad_alloc();
  return stream.substr(0, length);
}

/// What follows the first NUL, and `skipped` more bytes.
std::string_view after_name(std::string_view data, size_t skipped = 0) {
  return data.substr(std::min(std::min(data.find('\0'), data.size()) + 1 + skipped, data.size()));
}

std::string text_of(const Chunk& chunk, size_t& room) {
  if (chunk.type == "tEXt") return std::string(after_name(chunk.data));
  if (chunk.type == "zTXt") return inflated(after_name(chunk.data, 1), room);
  // After two flags, the language and the keyword in that language.
  const std::string_view text = after_name(after_name(after_name(chunk.data, 2)));
  return after_name(chunk.data).starts_with('\1') ? inflated(text, room) : std::string(text);
}

void read_text(const Chunk& chunk, Metadata& metadata, size_t& room) {
  const std::string_view keyword = keyword_of(chunk);
  // ImageMagick's hexadecimal copies of other formats' metadata are not text.
  if (keyword.empty() || keyword.starts_with("Raw profile type")) return;
  std::string& target = keyword == xmp_keyword ? metadata.xmp : metadata.text[to_utf8(keyword)];
  target = to_utf8(text_of(chunk, room));
}

std::string_view data_of(const std::vector<Chunk>& chunks, std::string_view type) {
  const auto found = std::ranges::find(chunks, type, &Chunk::type);
  return found == chunks.end() ? std::string_view() : found->data;
}

void read_gamma_and_primaries(const std::vector<Chunk>& chunks, Part& part) {
  if (const double gamma = unit / std::max(number_at(data_of(chunks, "gAMA"), 0, 4), 1U);
      gamma >= 0.1 && gamma <= 10) {
    part.colour_space.curve = gamma_curve(std::round(gamma * 1e3) / 1e3);
    part.colour_space_assumed = false;
  }
  // The chunk has white first.
  Primaries primaries{};
  for (size_t i = 0; i < primaries.size(); ++i)
    primaries[(i + 6) % 8] = static_cast<float>(number_at(data_of(chunks, "cHRM"), 4 * i, 4) / unit);
  if (is_usable(primaries)) part.colour_space.primaries = standardised(primaries);
}

/// In the standard's order of precedence.
void read_label(const std::vector<Chunk>& chunks, Part& part, size_t& room) {
  const std::string_view cicp = data_of(chunks, "cICP");
  const auto code = [&](size_t at) { return static_cast<int>(number_at(cicp, at, 1)); };
  const auto coded = space_of({code(0), code(1), code(3) != 0}, part.bits);
  part.colour_space = coded.value_or(srgb_space());
  part.colour_space_assumed = !coded;
  if (coded) return;
  read_profile(inflated(after_name(data_of(chunks, "iCCP"), 1), room), part);
  if (!part.colour_space_assumed || part.model != Part::Model::plain) return;
  part.colour_space_assumed = data_of(chunks, "sRGB").empty();
  if (part.colour_space_assumed) read_gamma_and_primaries(chunks, part);
}

void read_density(std::string_view data, Part& part) {
  const double across = number_at(data, 0, 4);
  const double down = number_at(data, 4, 4);
  if (down <= across / 1000 || across <= down / 1000) return;
  part.pixel_aspect = down / across;
  if (number_at(data, 8, 1) == 1) part.metadata.dpi = across / inches_a_metre;
}

std::string fixed(double value) {
  return bytes_of(static_cast<uint32_t>(std::clamp(std::round(value), 0.0, 2e9)), 4);
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char letter) { return letter < 128; });
}

Chunk text_chunk(const std::string& keyword, const std::string& text) {
  if (is_ascii(text) && keyword != xmp_keyword) return {"tEXt", keyword + '\0' + text};
  return {"iTXt", keyword + "\0\0\0\0\0"s + text};
}

}  // namespace

std::string framed(std::string_view type, std::string_view data) {
  std::string chunk = bytes_of(data.size(), 4);
  chunk.reserve(data.size() + 12);
  chunk.append(type).append(data);
  chunk += bytes_of(zng_crc32_z(0, as_octets(chunk) + 4, chunk.size() - 4), 4);
  return chunk;
}

std::string_view keyword_of(const Chunk& chunk) {
  const bool is_text = chunk.type == "tEXt" || chunk.type == "zTXt" || chunk.type == "iTXt";
  return std::string_view(chunk.data).substr(0, is_text ? chunk.data.find('\0') : 0);
}

void read_chunks(const std::vector<Chunk>& chunks, Part& part) {
  // For all that is compressed, so that a small file cannot ask for any amount of memory.
  size_t room = size_t{64} << 20;
  read_label(chunks, part, room);
  read_density(data_of(chunks, "pHYs"), part);
  for (const Chunk& chunk : chunks) read_text(chunk, part.metadata, room);
  if (auto stamp = part.metadata.text.extract(std::string(stamp_name))) part.metadata.stamp = stamp.mapped();
  read_exif(data_of(chunks, "eXIf"), part);
  // An unlabelled PNG is sRGB to every viewer, and so no guess.
  part.colour_space_assumed = false;
  part.has_more_frames = number_at(data_of(chunks, "acTL"), 0, 4) > 1;
  part.plays = static_cast<int>(number_at(data_of(chunks, "acTL"), 4, 4));
}

std::vector<Chunk> label_chunks(const Part& part) {
  const ColourSpace& space = part.colour_space;
  std::vector<Chunk> chunks;
  if (const auto codes = cicp_of(space); codes && !space.suits_a_profile()) {
    chunks.push_back({"cICP", bytes_of(codes->primaries, 1) + bytes_of(codes->transfer, 1) +
                                  bytes_of(codes->is_full_range, 2)});
  }
  // Even where gAMA and cHRM could say it all, because many programs pass over those.
  if (const std::string profile = profile_for(part); !profile.empty()) {
    chunks.push_back({"iCCP", "ICC profile\0\0"s + deflated(profile)});
  } else if (alike(space, srgb_space())) {
    chunks.push_back({"sRGB", "\0"s});
  }
  if (space.suits_a_profile() && space.curve.is_pure_gamma() && space.profile.empty()) {
    chunks.push_back({"gAMA", fixed(unit / space.curve.gamma)});
    const Primaries primaries = space.gamut();
    std::string corners;
    for (size_t i = 0; i < primaries.size(); ++i) corners += fixed(unit * primaries[(i + 6) % 8]);
    if (std::ranges::min(primaries) >= 0) chunks.push_back({"cHRM", corners});
  }
  return chunks;
}

std::vector<Chunk> metadata_chunks(const Part& part) {
  const Metadata& metadata = part.metadata;
  std::vector<Chunk> chunks;
  if (metadata.dpi || part.pixel_aspect != 1) {
    const double across = metadata.dpi ? *metadata.dpi * inches_a_metre : unit;
    chunks.push_back(
        {"pHYs", fixed(across) + fixed(across * part.pixel_aspect) + bytes_of(metadata.dpi.has_value(), 1)});
  }
  if (std::string exif = exif_for(part, {}); !exif.empty()) chunks.push_back({"eXIf", std::move(exif)});
  if (!metadata.xmp.empty()) chunks.push_back(text_chunk(std::string(xmp_keyword), metadata.xmp));
  for (const auto& [keyword, text] : metadata.text) {
    constexpr size_t longest_keyword = 79;
    if (keyword.size() <= longest_keyword && is_ascii(keyword) && keyword == trim(one_line(keyword)))
      chunks.push_back(text_chunk(keyword, text.substr(0, text.find('\0'))));
  }
  return chunks;
}

}  // namespace glow::png
