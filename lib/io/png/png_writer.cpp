#include "io/png/png_writer.h"

#include <zlib-ng.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/bytes.h"
#include "base/text.h"
#include "io/labels/stamp.h"
#include "io/png/png_reader.h"
#include "io/png/rows.h"

namespace glow {
namespace {

using png::Chunk;
using namespace std::string_literals;

Chunk header_of(const Part& part) {
  constexpr std::array colour_types{0, 4, 2, 6};
  return {"IHDR", bytes_of(part.data.width(), 4) + bytes_of(part.data.height(), 4) +
                      bytes_of(8 * size_of(part.channels[0].type), 1) +
                      bytes_of(colour_types.at(part.channels.size() - 1), 1) + "\0\0\0"s};
}

/// The origin's bKGD for the output's kind of pixel.
std::string background_for(const Part& part, const std::vector<Chunk>& origin, const Chunk& background) {
  const uint32_t depth = number_at(origin[0].data, 8, 1);
  const auto palette = std::ranges::find(origin, "PLTE", &Chunk::type);
  const bool is_index = background.data.size() == 1 && palette != origin.end();
  const uint64_t top = (1 << 8 * size_of(part.channels[0].type)) - 1;
  std::string data;
  for (size_t c = 0; c < (part.is_grey() ? 1U : 3U); ++c) {
    const uint64_t code = is_index ? number_at(palette->data, 3 * number_at(background.data, 0, 1) + c, 1)
                                   : number_at(background.data, background.data.size() == 2 ? 0 : 2 * c, 2);
    data += bytes_of(std::min(code * top / (is_index ? 255 : (1 << depth) - 1), top), 2);
  }
  return data;
}

/// The origin's chunks, but for those that describe how its own pixels were stored.
std::vector<Chunk> kept_chunks(const WriteRequest& request, const PngReader& origin) {
  const Part& before = origin.parts()[0];
  const Part& part = request.part;
  const bool keeps_label =
      request.keeps_label() && (before.is_grey() == part.is_grey() || before.colour_space.profile.empty());
  const bool is_turned = before.orientation != part.orientation;
  const auto is_written_anew = [&](const Chunk& chunk) {
    const bool is_geometry = is_listed("pHYs,eXIf", chunk.type) || keyword_of(chunk) == png::xmp_keyword;
    return (is_geometry && is_turned) || (chunk.type == "eXIf" && !keeps_label);
  };

  std::vector<Chunk> chunks = keeps_label ? std::vector<Chunk>{} : png::label_chunks(part);
  for (const Chunk& chunk : origin.chunks()) {
    // The standard lets an editor copy a chunk that it does not know only if its last letter is small.
    const bool is_safe =
        (chunk.type[3] >= 'a' && chunk.type[0] >= 'a') || is_listed("tIME,sPLT,pCAL,sCAL,sTER", chunk.type);
    const bool is_outdated = keyword_of(chunk) == stamp_name || is_written_anew(chunk);
    if (is_listed("cICP,iCCP,sRGB,gAMA,cHRM,mDCV,cLLI", chunk.type) ? keeps_label : is_safe && !is_outdated)
      chunks.push_back(chunk);
  }
  for (const Chunk& chunk : origin.chunks()) {
    if (chunk.type == "bKGD" && keeps_label)
      chunks.push_back({chunk.type, background_for(part, origin.chunks(), chunk)});
  }
  for (Chunk& chunk : png::metadata_chunks(part)) {
    if (is_written_anew(chunk)) chunks.push_back(std::move(chunk));
  }
  return chunks;
}

std::vector<Chunk> chunks_for(const WriteRequest& request) {
  if (const auto* origin = request.origin_as<PngReader>()) return kept_chunks(request, *origin);
  std::vector<Chunk> chunks = png::label_chunks(request.part);
  std::ranges::move(png::metadata_chunks(request.part), std::back_inserter(chunks));
  return chunks;
}

/// All that comes before the pixels.
std::string start_of(const WriteRequest& request) {
  std::string start(png::signature);
  std::vector<Chunk> chunks = chunks_for(request);
  chunks.insert(chunks.begin(), header_of(request.part));
  if (const std::string& stamp = request.part.metadata.stamp; !stamp.empty())
    chunks.push_back({"tEXt", std::string(stamp_name) + '\0' + stamp});
  for (const auto& [type, data] : chunks) start += png::framed(type, data);
  return start;
}

std::optional<int> level_of(const Compression& compression) {
  return compression.name == "none" ? 0 : compression.level;
}

/// Those at the top get the header of zlib's stream.
png::PackedRows packed_rows(std::span<const Plane> planes, std::optional<int> level, Range all_rows) {
  const Interleaved rows = Interleaved::of(planes);
  if (planes[0].type() == SampleType::uint16 && std::endian::native == std::endian::little) {
    for (uint16_t& code : std::span(reinterpret_cast<uint16_t*>(rows.data()), rows.bytes() / 2))
      code = std::rotl(code, 8);
  }
  png::PackedRows packed = png::pack_rows(rows, level, rows.row_bytes() * all_rows.size());
  if (rows.box().y.begin == all_rows.begin) packed.blocks.insert(0, "\x78\x01");
  return packed;
}

std::string end_of_stream(uint32_t adler) {
  const std::string empty_last_block = "\x03\0"s;
  return empty_last_block + bytes_of(adler, 4);
}

class PngWriter final : public Writer {
 public:
  PngWriter(const WriteRequest& request, OutputFile& file)
      : file_(file),
        level_(level_of(request.compression)),
        row_bytes_(Interleaved::bytes_for(request.part) / request.part.data.height()),
        rows_(request.part.data.y) {
    file_.append(start_of(request));
  }

  /// A narrow picture gets taller bands, because each starts again with its tables and its history.
  int block_rows() const override {
    constexpr size_t smallest_band = 64 << 10;
    return static_cast<int>(
        std::min<size_t>(std::bit_ceil((smallest_band + row_bytes_ - 1) / row_bytes_), 256));
  }

  Commit encode(std::span<const Plane> planes) override {
    const png::PackedRows packed = packed_rows(planes, level_, rows_);
    return [this, chunk = png::framed("IDAT", packed.blocks), adler = packed.adler, size = packed.size] {
      adler_ = zng_adler32_combine(adler_, adler, static_cast<z_off64_t>(size));
      file_.append(chunk);
    };
  }

  void finish() override {
    file_.append(png::framed("IDAT", end_of_stream(adler_)) + png::framed("IEND", ""));
  }

 private:
  OutputFile& file_;
  std::optional<int> level_;
  size_t row_bytes_;
  Range rows_;
  uint32_t adler_ = 1;
};

/// Each frame is whole, and replaces the one before.
class ApngEncoder final : public FrameEncoder {
 public:
  ApngEncoder(const WriteRequest& request, Timing timing, OutputFile& file)
      : file_(file), level_(level_of(request.compression)), timing_(std::move(timing)) {
    file_.append(start_of(request) +
                 png::framed("acTL", bytes_of(timing_.frames(), 4) + bytes_of(timing_.plays, 4)));
  }

  Commit encode(std::vector<Plane> planes, size_t frame) override {
    const Box box = planes[0].box();
    std::string stream;
    uint32_t adler = 1;
    for (const Range rows : cut(box.y, 256)) {
      std::vector<Plane> band = planes;
      for (Plane& plane : band) plane = plane.cropped({box.x, rows});
      const png::PackedRows packed = packed_rows(band, level_, box.y);
      stream += packed.blocks;
      adler = zng_adler32_combine(adler, packed.adler, static_cast<z_off64_t>(packed.size));
    }
    stream += end_of_stream(adler);

    // The first frame's pixels are the still image, and take no number.
    const std::string control = bytes_of(frame == 0 ? 0 : 2 * frame - 1, 4) + bytes_of(box.width(), 4) +
                                bytes_of(box.height(), 4) + std::string(8, '\0') + delay_of(frame) + "\0\0"s;
    return [this, chunks = png::framed("fcTL", control) +
                           (frame == 0 ? png::framed("IDAT", stream)
                                       : png::framed("fdAT", bytes_of(2 * frame, 4) + stream))] {
      file_.append(chunks);
    };
  }

  void finish() override { file_.append(png::framed("IEND", "")); }

 private:
  /// A fraction of two 16-bit numbers: the exact one if it fits, and else the simplest that rounds to the
  /// same ticks.
  std::string delay_of(size_t frame) const {
    constexpr int64_t most = 0xffff;
    const Ratio& tick = timing_.tick;
    const int64_t above = (timing_.times[frame + 1] - timing_.times[frame]) * tick.above;
    const int64_t common = std::gcd(above, tick.below);
    if (std::max(above, tick.below) / common <= most)
      return bytes_of(above / common, 2) + bytes_of(tick.below / common, 2);

    const double seconds = Ratio{above, tick.below}.value();
    const auto in_parts = [&](int64_t parts) {
      return Ratio{std::llround(seconds * static_cast<double>(parts)), parts};
    };
    int64_t parts = 1;
    while (parts < most && in_parts(parts + 1).above <= most &&
           std::abs(in_parts(parts).value() - seconds) >= tick.value() / 2)
      ++parts;
    return bytes_of(std::min(in_parts(parts).above, most), 2) + bytes_of(parts, 2);
  }

  OutputFile& file_;
  std::optional<int> level_;
  Timing timing_;
};

}  // namespace

std::unique_ptr<FrameEncoder> create_apng_encoder(const WriteRequest& request, const Timing& timing,
                                                  OutputFile& file) {
  return std::make_unique<ApngEncoder>(request, timing, file);
}

std::unique_ptr<Writer> create_png_writer(const WriteRequest& request, OutputFile& file) {
  return std::make_unique<PngWriter>(request, file);
}

}  // namespace glow
