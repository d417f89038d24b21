#include <webp/encode.h>
#include <webp/mux.h>

#include "base/bytes.h"
#include "base/error.h"
#include "io/interleaved.h"
#include "io/labels/exif.h"
#include "io/labels/icc.h"
#include "io/labels/stamp.h"
#include "io/webp/webp.h"

namespace glow::webp {
namespace {

using Mux = std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)>;

/// With a picture within the format's limits, only memory can run out.
void ensure(bool done) {
  if (!done) throw std::bad_alloc();
}

std::string compressed(const Interleaved& pixels, const Compression& compression, const std::string& path) {
  WebPConfig config;
  WebPPicture picture;
  ensure(WebPConfigInit(&config) && WebPPictureInit(&picture));
  config.lossless = picture.use_argb = compression.name == "lossless";
  config.quality = static_cast<float>(compression.level.value_or(config.lossless ? 0 : 95));
  config.method = compression.level ? 4 : 1;
  config.exact = 1;

  WebPMemoryWriter memory;
  WebPMemoryWriterInit(&memory);
  const std::unique_ptr<WebPMemoryWriter, decltype(&WebPMemoryWriterClear)> memory_owner(
      &memory, WebPMemoryWriterClear);
  const std::unique_ptr<WebPPicture, decltype(&WebPPictureFree)> picture_owner(&picture, WebPPictureFree);
  picture.width = pixels.box().width();
  picture.height = pixels.box().height();
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &memory;
  const auto import_pixels = pixels.pixel_bytes() == 4 ? WebPPictureImportRGBA : WebPPictureImportRGB;
  ensure(import_pixels(&picture, pixels.data(), static_cast<int>(pixels.row_bytes())));
  if (!WebPEncode(&config, &picture)) {
    ensure(picture.error_code > VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY);
    fail("{}: cannot write: the picture is too large for WebP at this quality", path);
  }
  return std::string(as_text(memory.mem, memory.size));
}

/// Adds the labels of `part` to the pixels in `mux`, and writes it all.
void assemble(const Mux& mux, const Part& part, OutputFile& file) {
  for (const auto& [name, bytes] : {std::pair{"ICCP", profile_for(part)},
                                    {"EXIF", exif_for(part, {.text = true, .dpi = true})},
                                    {"XMP ", part.metadata.xmp},
                                    {stamp_chunk, stamp_text(part.metadata.stamp)}}) {
    const WebPData chunk{as_octets(bytes), bytes.size()};
    ensure(bytes.empty() || WebPMuxSetChunk(mux.get(), name, &chunk, 1) == WEBP_MUX_OK);
  }
  WebPData whole{};
  ensure(WebPMuxAssemble(mux.get(), &whole) == WEBP_MUX_OK);
  const std::unique_ptr<WebPData, decltype(&WebPDataClear)> owner(&whole, WebPDataClear);
  file.append(as_text(whole.bytes, whole.size));
}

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
    const std::string image = compressed(pixels_, compression_, file_.path());
    const Mux mux(WebPMuxNew(), WebPMuxDelete);
    const WebPData data{as_octets(image), image.size()};
    ensure(WebPMuxSetImage(mux.get(), &data, 0) == WEBP_MUX_OK);
    assemble(mux, part_, file_);
  }

 private:
  OutputFile& file_;
  Part part_;
  Compression compression_;
  Interleaved pixels_;
};

/// Each frame is whole. libwebp's own encoder of animations would join those that are the same.
class AnimationEncoder final : public FrameEncoder {
 public:
  AnimationEncoder(const WriteRequest& request, Timing timing, OutputFile& file)
      : file_(file), part_(request.part), compression_(request.compression), timing_(std::move(timing)) {}

  Commit encode(std::vector<Plane> planes, size_t frame) override {
    return [this, frame, image = compressed(Interleaved::of(planes), compression_, file_.path())] {
      const WebPMuxFrameInfo info{
          .bitstream = {as_octets(image), image.size()},
          .duration = static_cast<int>(std::min<int64_t>(timing_.duration(frame, 1000), 0xff'ffff)),
          .id = WEBP_CHUNK_ANMF,
          .dispose_method = WEBP_MUX_DISPOSE_NONE,
          .blend_method = WEBP_MUX_NO_BLEND};
      ensure(WebPMuxPushFrame(mux_.get(), &info, 1) == WEBP_MUX_OK);
    };
  }

  void finish() override {
    const WebPMuxAnimParams animation{.bgcolor = 0, .loop_count = std::clamp(timing_.plays, 0, 0xffff)};
    ensure(WebPMuxSetAnimationParams(mux_.get(), &animation) == WEBP_MUX_OK);
    assemble(mux_, part_, file_);
  }

 private:
  OutputFile& file_;
  Part part_;
  Compression compression_;
  Timing timing_;
  Mux mux_{WebPMuxNew(), WebPMuxDelete};
};

}  // namespace

std::unique_ptr<Writer> create(const WriteRequest& request, OutputFile& file) {
  return std::make_unique<WebpWriter>(request, file);
}

std::unique_ptr<FrameEncoder> create_animation(const WriteRequest& request, const Timing& timing,
                                               OutputFile& file) {
  return std::make_unique<AnimationEncoder>(request, timing, file);
}

}  // namespace glow::webp
