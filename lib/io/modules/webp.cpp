// WebP, through libwebp. OpenImageIO would lose its metadata and the colour under alpha 0.
#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <cstring>
#include <new>

#include "base/bytes.h"
#include "base/error.h"
#include "io/files.h"
#include "io/labels/exif.h"
#include "io/labels/icc.h"
#include "io/labels/stamp.h"
#include "io/labels/to_rgb.h"
#include "io/module.h"
#include "io/row_reader.h"

namespace glow {
namespace {

constexpr const char* stamp_chunk = "GLOW";

[[noreturn]] void fail_damaged(const std::string& path) {
  fail("{}: the WebP file is incomplete or damaged", path);
}

class WebpReader final : public RowReader {
 public:
  explicit WebpReader(const std::string& path)
      : RowReader(path, format_named("webp")), file_(read_file(path, UINT32_MAX)) {
    const WebPData data{as_octets(file_), file_.size()};
    demuxer_.reset(WebPDemux(&data));
    if (!demuxer_) fail_damaged(path);
    const auto feature = [&](WebPFormatFeature which) {
      return int64_t{WebPDemuxGetI(demuxer_.get(), which)};
    };
    Part& part = parts_.emplace_back();
    part.data = part.display = checked_window(path + ": the image", 0, 0, feature(WEBP_FF_CANVAS_WIDTH) - 1,
                                              feature(WEBP_FF_CANVAS_HEIGHT) - 1);
    rows_at_once_ = part.data.height();

    WebPIterator frame;
    WebPBitstreamFeatures features;
    if (!WebPDemuxGetFrame(demuxer_.get(), 1, &frame) ||
        WebPGetFeatures(frame.fragment.bytes, frame.fragment.size, &features) != VP8_STATUS_OK)
      fail_damaged(path);
    first_ = {frame.fragment, Box{{0, frame.width}, {0, frame.height}}.moved(frame.x_offset, frame.y_offset)};
    if (overlap(first_.box, part.data) != first_.box) fail_damaged(path);
    // What the first frame of an animation leaves uncovered is transparent.
    part.channels = usual_channels(frame.has_alpha || first_.box != part.data ? 4 : 3, SampleType::uint8);
    part.bits = 8;
    part.unassociated_alpha = true;
    part.has_more_frames = feature(WEBP_FF_FRAME_COUNT) > 1;
    part.compression = features.format == 2 ? "lossless" : "webp";
    part.colour_space = srgb_space();
    read_profile(std::string(chunk("ICCP")), part);
    read_exif(chunk("EXIF"), part);
    part.metadata.xmp = chunk("XMP ");
    part.metadata.stamp = stamp_in(chunk(stamp_chunk));
  }

  uint64_t memory_needed() const override { return 3 * RowReader::memory_needed() + file_.size(); }

 private:
  struct Frame final : Decoder {
    Frame() = default;
    Frame(WebPData bytes, const Box& place) : data(bytes), box(place) {}

    void decode(const Interleaved& block) override {
      if (box != block.box()) std::memset(block.data(), 0, block.bytes());
      uint8_t* corner = block.row(box.y.begin) + box.x.begin * block.pixel_bytes();
      const auto into = block.pixel_bytes() == 4 ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
      if (!into(data.bytes, data.size, corner, block.data() + block.bytes() - corner,
                static_cast<int>(block.row_bytes())))
        fail_damaged(path);
    }

    WebPData data{};
    Box box;
    std::string path;
  };

  std::string_view chunk(const char* name) const {
    WebPChunkIterator found;
    return WebPDemuxGetChunk(demuxer_.get(), name, 1, &found) ? as_text(found.chunk.bytes, found.chunk.size)
                                                              : "";
  }

  std::unique_ptr<Decoder> start() const override {
    auto decoder = std::make_unique<Frame>(first_);
    decoder->path = path();
    return decoder;
  }

  std::string file_;
  std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> demuxer_{nullptr, WebPDemuxDelete};
  Frame first_;
};

class WebpWriter final : public Writer {
 public:
  WebpWriter(const WriteRequest& request, OutputFile& file)
      : file_(file), part_(request.part), compression_(request.compression), pixels_(part_, part_.data.y) {}

  uint64_t memory_needed() const override {
    constexpr uint64_t encoder_bytes_a_pixel = 40;
    return encoder_bytes_a_pixel * part_.data.area();
  }

  Commit encode(std::span<const Plane> planes) override {
    pixels_.fill_from(planes);
    return {};
  }

  void finish() override {
    const std::string image = compressed();
    const std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux(WebPMuxNew(), WebPMuxDelete);
    const WebPData data{as_octets(image), image.size()};
    ensure(WebPMuxSetImage(mux.get(), &data, 0) == WEBP_MUX_OK);
    for (const auto& [name, bytes] : {std::pair{"ICCP", profile_for(part_)},
                                      {"EXIF", exif_for(part_, {.text = true, .dpi = true})},
                                      {"XMP ", part_.metadata.xmp},
                                      {stamp_chunk, stamp_text(part_.metadata.stamp)}}) {
      const WebPData chunk{as_octets(bytes), bytes.size()};
      ensure(bytes.empty() || WebPMuxSetChunk(mux.get(), name, &chunk, 1) == WEBP_MUX_OK);
    }
    WebPData whole{};
    ensure(WebPMuxAssemble(mux.get(), &whole) == WEBP_MUX_OK);
    const std::unique_ptr<WebPData, decltype(&WebPDataClear)> owner(&whole, WebPDataClear);
    file_.append(as_text(whole.bytes, whole.size));
  }

 private:
  /// With a picture within the format's limits, only memory can run out.
  static void ensure(bool done) {
    if (!done) throw std::bad_alloc();
  }

  std::string compressed() const {
    WebPConfig config;
    WebPPicture picture;
    ensure(WebPConfigInit(&config) && WebPPictureInit(&picture));
    config.lossless = picture.use_argb = compression_.name == "lossless";
    config.quality = static_cast<float>(compression_.level.value_or(config.lossless ? 0 : 95));
    config.method = compression_.level ? 4 : 1;
    config.exact = 1;

    WebPMemoryWriter memory;
    WebPMemoryWriterInit(&memory);
    const std::unique_ptr<WebPMemoryWriter, decltype(&WebPMemoryWriterClear)> memory_owner(
        &memory, WebPMemoryWriterClear);
    const std::unique_ptr<WebPPicture, decltype(&WebPPictureFree)> picture_owner(&picture, WebPPictureFree);
    picture.width = part_.data.width();
    picture.height = part_.data.height();
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &memory;
    const auto import_pixels = part_.channels.size() == 4 ? WebPPictureImportRGBA : WebPPictureImportRGB;
    ensure(import_pixels(&picture, pixels_.data(), static_cast<int>(pixels_.row_bytes())));
    if (!WebPEncode(&config, &picture)) {
      ensure(picture.error_code > VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY);
      fail("{}: cannot write: the picture is too large for WebP at this quality", file_.path());
    }
    return std::string(as_text(memory.mem, memory.size));
  }

  OutputFile& file_;
  Part part_;
  Compression compression_;
  Interleaved pixels_;
};

class Webp final : public CodecModule {
 public:
  std::shared_ptr<const Reader> open(const std::string& path, const ReadOptions& /*options*/) const override {
    return as_rgb(std::make_shared<WebpReader>(path));
  }
  std::unique_ptr<Writer> create(const WriteRequest& request, OutputFile& file) const override {
    return std::make_unique<WebpWriter>(request, file);
  }
};

}  // namespace
}  // namespace glow

extern "C" [[gnu::visibility("default")]] const glow::CodecModule* glow_module() {
  static const glow::Webp module;
  return &module;
}
