#include "movie/ffmpeg_encoder.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"
#include "io/files.h"
#include "io/labels/stamp.h"
#include "movie/other_streams.h"
#include "movie/raw_video.h"

namespace glow {
namespace {

bool is_quicktime(const MovieFormat& format) { return is_listed("mp4,mov", format.muxer); }

const MovieFacts* video_source(const MoviePlan& plan) {
  return plan.source && !plan.source->facts().is_animation() ? &plan.source->facts() : nullptr;
}

/// A source's own tags stay as they are, even where they are missing, if a player will then assume the same.
ColourTags tags_for(const MoviePlan& plan, const Part& part) {
  const Coding& coding = plan.format.coding;
  const Cicp codes = cicp_of(part.colour_space).value_or(Cicp{1, 13});
  ColourTags tags{codes.primaries, codes.transfer, coding.matrix, coding.is_full_range};
  const MovieFacts* source = video_source(plan);
  if (!source || plan.has_view) return tags;
  const bool is_alike = coding.matrix == source->coding.matrix &&
                        coding.is_full_range == source->coding.is_full_range && part.data == source->frame &&
                        source->coding.matrix != Coding::rgb && source->tags.matrix != Coding::rgb &&
                        (source->tags.is_full_range || !coding.is_full_range);
  return is_alike
             ? source->tags
             : ColourTags{source->tags.primaries, source->tags.transfer, tags.matrix, tags.is_full_range};
}

/// "tff" or "bff" for frames that are still interlaced, and else "prog".
std::string_view field_mode(const MoviePlan& plan, const Part& part) {
  const MovieFacts* source = video_source(plan);
  if (!source || part.data != source->frame || !is_listed("tt,bb,tb,bt", source->field_order)) return "prog";
  return source->field_order.starts_with('t') ? "tff" : "bff";
}

Arguments picture_options(const MoviePlan& plan, const Part& part) {
  const Coding& coding = plan.format.coding;
  const auto [primaries, transfer, matrix, is_full_range] = tags_for(plan, part);
  const int range = is_full_range ? 1 + static_cast<int>(*is_full_range) : 0;
  // Some versions take the tags from the frames, and convert those that differ; others take them from the
  // options.
  Arguments options{
      "-vf",
      fmt::format("setsar=r={}:max=65535,setparams=range={}:color_primaries={}:color_trc={}:colorspace={}:"
                  "field_mode={}",
                  part.pixel_aspect, range, primaries, transfer, matrix, field_mode(plan, part)),
      "-color_range",
      std::to_string(range),
      "-color_primaries",
      std::to_string(primaries),
      "-color_trc",
      std::to_string(transfer),
      "-colorspace",
      std::to_string(matrix)};
  const std::string on_the_left = coding.site_y > 0 ? "left" : "topleft";
  if (coding.shift_y > 0)
    append(options, {"-chroma_sample_location", coding.site_x > 0 ? "center" : on_the_left});
  if (field_mode(plan, part) != "prog" && is_listed("h264,prores", plan.format.codec->name))
    append(options, {"-flags:v", "+ildct"});
  return options;
}

Arguments codec_options(const MoviePlan& plan) {
  const MovieFormat& format = plan.format;
  const std::string_view codec = format.codec->name;
  const std::string quality = std::to_string(format.quality);
  const bool is_lossless = format.quality == 0;
  if (codec == "h264") return {"-c:v", "libx264", is_lossless ? "-qp" : "-crf", quality};
  if (codec == "prores") return {"-c:v", "prores_ks", "-profile:v", quality};
  if (codec == "ffv1") return {"-c:v", "ffv1", "-g", "1"};
  if (codec == "vp9")
    return {"-c:v",    "libvpx-vp9", "-crf",      quality, "-b:v", "0", "-lossless", is_lossless ? "1" : "0",
            "-row-mt", "1",          "-cpu-used", "2"};
  const std::string hdr_facts = plan.source && !plan.has_view ? plan.source->facts().hdr_facts : "";
  const std::string pools = plan.threads > 0 ? fmt::format(":pools={}", plan.threads) : "";
  Arguments options{
      "-c:v",         "libx265",
      "-crf",         quality,
      "-x265-params", fmt::format("log-level=error:lossless={:d}{}{}", is_lossless, pools, hdr_facts)};
  // Apple's players take no other name for it.
  if (is_quicktime(format)) append(options, {"-tag:v", "hvc1"});
  return options;
}

Arguments timing_options(const MoviePlan& plan) {
  const Timing& timing = plan.timing;
  const size_t last = timing.frames() - 1;
  // The ticks that the container will have, because ffmpeg 5 mixes up the two where they differ.
  int64_t ticks = is_quicktime(plan.format) ? timing.tick.below : 1000;
  while (is_quicktime(plan.format) && ticks < 10'000) ticks *= 2;
  // Encoders forget how long the last frame lasts. An MP4 takes that from the packet that is stored last,
  // whichever it is, and works out the others for itself.
  const double from = is_quicktime(plan.format) ? timing.seconds(0) : timing.seconds(last);
  Arguments options{
      "-enc_time_base:v",
      fmt::format("1/{}", ticks),
      "-avoid_negative_ts",
      "disabled",
      "-bsf:v",
      fmt::format("setts=pts=PTS:dts=DTS:duration='if(gte(PTS*TB,{}),round({}/TB),DURATION)'",
                  from - 0.6 / static_cast<double>(ticks), timing.seconds(last + 1) - timing.seconds(last))};
  // Otherwise a late start is rounded to a millisecond.
  if (is_quicktime(plan.format)) append(options, {"-movie_timescale", std::to_string(ticks)});
  return options;
}

/// A palette for each frame, because one for them all would need them all in memory.
Arguments gif_options(const MoviePlan& plan) {
  const Timing& timing = plan.timing;
  // A fixed pattern hides the bands in a halo. It would spoil the flat colours of what was an animation
  // already.
  const std::string dither =
      plan.source && plan.source->facts().is_animation() ? "none" : "bayer:bayer_scale=2";
  return {"-filter_complex",
          "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=" + dither,
          "-loop",
          std::to_string(timing.plays == 1 ? -1 : std::clamp(timing.plays - 1, 0, 0xffff)),
          "-enc_time_base",
          "1/100",
          "-final_delay",
          std::to_string(std::min<int64_t>(timing.duration(timing.frames() - 1, 100), 0xffff))};
}

Arguments arguments_for(const MoviePlan& plan, const Part& part) {
  const MovieFormat& format = plan.format;
  const Timing& timing = plan.timing;
  const MovieFacts* source = format.codec ? video_source(plan) : nullptr;
  Arguments arguments{"-nostdin", "-y",       "-itsoffset", fmt::format("{:.6f}", timing.seconds(0)),
                      "-f",       "matroska", "-i",         "pipe:0"};
  if (source) append(arguments, source_options(plan));
  if (format.codec) {
    append(arguments, picture_options(plan, part));
    append(arguments, codec_options(plan));
    append(arguments, timing_options(plan));
    append(arguments, {"-metadata:s:0", "encoder=" + stamp_text(plan.stamp)});
  } else {
    append(arguments, gif_options(plan));
  }

  // With its index in front, a browser can play it as it loads.
  if (is_quicktime(format))
    append(arguments,
           {"-movflags", source && source->has_custom_tags ? "+faststart+use_metadata_tags" : "+faststart"});
  append(arguments, {"-fps_mode:v", "passthrough", "-threads", std::to_string(plan.threads), "-f",
                     std::string(format.muxer), std::string("file:") + Process::file_name});
  return arguments;
}

/// Into the header of the first track of a finished MP4. ffmpeg 5 has no option for this.
void write_orientation(OutputFile& file, int orientation, const Box& frame) {
  const std::string start = read_start(fmt::format("/dev/fd/{}", file.descriptor()), 1024);
  const size_t header = start.find("tkhd");
  if (header == std::string::npos) fail("{}: ffmpeg wrote no header for its track", file.path());
  const bool has_long_times = number_at(start, header + 4, 1) == 1;

  // Its matrix takes x, y to a x + c y, b x + d y, and then back into view.
  constexpr auto turns = std::to_array<std::array<int, 4>>({{1, 0, 0, 1},
                                                            {-1, 0, 0, 1},
                                                            {-1, 0, 0, -1},
                                                            {1, 0, 0, -1},
                                                            {0, 1, 1, 0},
                                                            {0, 1, -1, 0},
                                                            {0, -1, -1, 0},
                                                            {0, -1, 1, 0}});
  const auto [a, b, c, d] = turns.at(orientation - 1);
  const auto shift = [&](int of_x, int of_y) {
    return -std::min(of_x * frame.width() + of_y * frame.height(), 0);
  };
  std::string matrix;
  for (const int number : {a, b, 0, c, d, 0, shift(a, c), shift(b, d)})
    matrix += bytes_of(number * 65'536, 4);
  file.write_at(header + (has_long_times ? 56 : 44), std::as_bytes(std::span(matrix)));
}

class FfmpegEncoder final : public FrameEncoder {
 public:
  FfmpegEncoder(const MoviePlan& plan, const Part& part, const Box& frame, OutputFile& file)
      : timing_(plan.timing),
        file_(file),
        frame_(frame),
        orientation_(part.orientation),
        ffmpeg_(file.path(), "ffmpeg", arguments_for(plan, part), file.descriptor()),
        sender_(ffmpeg_, plan.format.coding, frame, plan.frames_a_second) {}

  Commit encode(std::vector<Plane> planes, size_t frame) override {
    return [this, frame, planes = std::move(planes)] {
      sender_.send(planes, timing_.seconds(frame) - timing_.seconds(0),
                   timing_.seconds(frame + 1) - timing_.seconds(0));
    };
  }

  void finish() override {
    ffmpeg_.finish();
    // Some versions report a failure to complete the file, and still end well.
    const std::string errors = ffmpeg_.errors();
    if (errors.contains("Error writing") || errors.contains("Error closing")) ffmpeg_.fail_with_its_reason();
    if (orientation_ != 1) write_orientation(file_, orientation_, frame_);
  }

 private:
  const Timing& timing_;
  OutputFile& file_;
  Box frame_;
  int orientation_;
  Process ffmpeg_;
  FrameSender sender_;
};

}  // namespace

std::unique_ptr<FrameEncoder> start_encoder(const MoviePlan& plan, const Part& part, const Box& frame,
                                            OutputFile& file) {
  int64_t bytes = 0;
  for (const Plane& plane : plan.format.coding.planes(frame)) bytes += static_cast<int64_t>(plane.bytes());
  if (bytes >= FrameSender::most_bytes)
    fail("{}: a frame of {} MB is past the limit of {} MB", file.path(), bytes >> 20,
         FrameSender::most_bytes >> 20);
  return std::make_unique<FfmpegEncoder>(plan, part, frame, file);
}

}  // namespace glow
