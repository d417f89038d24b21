#include <webp/decode.h>
#include <webp/demux.h>

#include <cstring>

#include "base/bytes.h"
#include "base/error.h"
#include "io/files.h"
#include "io/labels/exif.h"
#include "io/labels/icc.h"
#include "io/labels/stamp.h"
#include "io/labels/to_rgb.h"
#include "io/row_reader.h"
#include "io/webp/webp.h"

namespace glow::webp {
namespace {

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
    part.plays = static_cast<int>(feature(WEBP_FF_LOOP_COUNT));
    part.compression = features.format == 2 ? "lossless" : "webp";
    part.colour_space = srgb_space();
    read_profile(std::string(chunk("ICCP")), part);
    read_exif(chunk("EXIF"), part);
    part.metadata.xmp = chunk("XMP ");
    part.metadata.stamp = stamp_in(chunk(stamp_chunk));
  }

  uint64_t memory_needed() const override { return 3 * RowReader::memory_needed() + file_.size(); }

  Timing timing() const {
    Timing timing{.tick = {1, 1000}, .times = {0}, .plays = parts_[0].plays};
    WebPIterator frame;
    for (int found = WebPDemuxGetFrame(demuxer_.get(), 1, &frame); found;
         found = WebPDemuxNextFrame(&frame)) {
      // Browsers show a frame of no duration for a tenth of a second.
      timing.times.push_back(timing.times.back() + (frame.duration > 0 ? frame.duration : 100));
    }
    return timing;
  }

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

class AnimationDecoder final : public FrameDecoder {
 public:
  explicit AnimationDecoder(const std::string& path) : path_(path), file_(read_file(path, UINT32_MAX)) {
    const WebPData data{as_octets(file_), file_.size()};
    decoder_.reset(WebPAnimDecoderNew(&data, nullptr));
    WebPAnimInfo info;
    if (!decoder_ || !WebPAnimDecoderGetInfo(decoder_.get(), &info)) fail_damaged(path);
    canvas_ = checked_window(path, 0, 0, info.canvas_width - 1, info.canvas_height - 1);
  }

  std::vector<Plane> next() override {
    uint8_t* rgba = nullptr;
    if (int time = 0; !WebPAnimDecoderGetNext(decoder_.get(), &rgba, &time)) fail_damaged(path_);
    const Interleaved pixels(SampleType::uint8, 4, canvas_);
    std::memcpy(pixels.data(), rgba, pixels.bytes());
    std::vector<Plane> planes(4);
    for (Plane& plane : planes) plane = Plane(SampleType::uint8, canvas_);
    pixels.copy_to(planes);
    return planes;
  }

 private:
  std::string path_;
  std::string file_;
  std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder_{nullptr, WebPAnimDecoderDelete};
  Box canvas_;
};

}  // namespace

std::shared_ptr<const Reader> open(const std::string& path) {
  return as_rgb(std::make_shared<WebpReader>(path));
}

Timing timing_of(const std::string& path) { return WebpReader(path).timing(); }

std::unique_ptr<FrameDecoder> open_animation(const std::string& path) {
  return std::make_unique<AnimationDecoder>(path);
}

}  // namespace glow::webp
