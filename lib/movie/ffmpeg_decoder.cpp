#include "movie/ffmpeg_decoder.h"

#include "base/error.h"
#include "base/text.h"
#include "movie/raw_video.h"

namespace glow {
namespace {

Arguments arguments_for(const std::string& path, const MovieFacts& facts, size_t first, int threads) {
  Arguments arguments{"-nostdin", "-noautorotate", "-threads", std::to_string(threads)};
  if (!facts.starts_abruptly) arguments.emplace_back("-xerror");
  // ffprobe gives the size without it.
  if (facts.has_container_crop) append(arguments, {"-apply_cropping", "codec"});
  // ffmpeg's own decoders of these drop alpha.
  if (facts.coding.has_alpha && is_listed("vp8,vp9", facts.codec))
    append(arguments, {"-c:v", facts.codec == "vp8" ? "libvpx" : "libvpx-vp9"});
  append(arguments, local_input(path, facts.container));

  std::string filters = fmt::format("trim=start_frame={}", first);
  std::string format = pixel_format(facts.coding);
  if (facts.coding.matrix != Coding::rgb) {
    // A change of layout must not be one of range too.
    if (facts.pixel_format == "yuvj" + format.substr(3)) format = facts.pixel_format;
    filters += fmt::format(",scale=in_range={0}:out_range={0}", facts.coding.is_full_range ? "pc" : "tv");
  }
  // Their times are known already, and as mere numbers no two of them clash.
  filters += ",settb=1,setpts=N";
  append(arguments, {"-map", fmt::format("0:{}", facts.stream), "-vf", filters, "-fps_mode", "passthrough",
                     "-enc_time_base", "1", "-pix_fmt", format, "-f", "rawvideo", "pipe:1"});
  return arguments;
}

class FfmpegDecoder final : public FrameDecoder {
 public:
  FfmpegDecoder(const std::string& path, const MovieFacts& facts, size_t first, int threads)
      : path_(path),
        facts_(facts),
        next_(first),
        ffmpeg_(path, "ffmpeg", arguments_for(path, facts, first, threads)) {}

  std::vector<Plane> next() override {
    auto planes = read_frame(ffmpeg_, facts_.coding, facts_.frame);
    const size_t frames = facts_.timing.frames();
    if (planes) ++next_;
    if (std::byte more{}; next_ == frames && ffmpeg_.read({&more, 1}) > 0)
      fail("{}: is damaged: ffmpeg finds more than the {} frames that it lists", path_, frames);
    if (!planes || next_ == frames) ffmpeg_.finish();
    // It conceals some damage, and merely reports it.
    if (!facts_.starts_abruptly && !ffmpeg_.errors().empty()) ffmpeg_.fail_with_its_reason();
    if (!planes) fail("{}: is damaged: ffmpeg finds only {} of its {} frames", path_, next_, frames);
    return std::move(*planes);
  }

 private:
  std::string path_;
  const MovieFacts& facts_;
  size_t next_;
  Process ffmpeg_;
};

}  // namespace

std::unique_ptr<FrameDecoder> start_decoder(const std::string& path, const MovieFacts& facts, size_t first,
                                            int threads) {
  return std::make_unique<FfmpegDecoder>(path, facts, first, threads);
}

}  // namespace glow
