#include "movie/other_streams.h"

#include <fmt/format.h>

#include "base/text.h"

namespace glow {
namespace {

/// "copy", the encoder that a stream needs, or nothing where there is no place for it.
std::string_view encoder_for(const OtherStream& stream, const MoviePlan& plan) {
  const MovieFormat& format = plan.format;
  if (!format.codec || plan.is_retimed) return "";
  const bool is_own_container = extension_of(plan.source->path()) ==
                                (format.muxer == "matroska" ? ".mkv" : "." + std::string(format.muxer));
  if (stream.kind == "subtitle" || stream.kind == "attachment") return is_own_container ? "copy" : "";
  if (stream.kind != "audio" || stream.codec == "unknown") return "";
  if (is_own_container || format.muxer == "matroska") return "copy";
  if (format.muxer == "webm") return is_listed("opus,vorbis", stream.codec) ? "copy" : "libopus";
  const bool fits =
      is_listed("aac,mp3,mp2,ac3,eac3,alac", stream.codec) ||
      (format.muxer == "mov" ? stream.codec.starts_with("pcm_") : is_listed("opus,flac", stream.codec));
  return fits ? "copy" : "aac";
}

}  // namespace

Arguments source_options(const MoviePlan& plan) {
  const MovieFacts& source = plan.source->facts();
  const double seconds = plan.timing.seconds(plan.timing.frames());
  Arguments options = plan.cut_from ? Arguments{"-seek_timestamp",
                                                "1",
                                                "-ss",
                                                fmt::format("{:.6f}", *plan.cut_from),
                                                "-t",
                                                fmt::format("{:.6f}", seconds)}
                                    : Arguments{};
  append(options, local_input(plan.source->path(), source.container));
  append(options, {"-map", "0:0", "-map_metadata", "1", "-map_metadata:s:0",
                   fmt::format("1:s:{}", source.stream), "-map_chapters", plan.is_retimed ? "-1" : "1"});
  int count = 0;
  for (const OtherStream& stream : source.others) {
    const std::string encoder(encoder_for(stream, plan));
    if (encoder.empty()) continue;
    append(options, {"-map", fmt::format("1:{}", stream.index), fmt::format("-c:{}", ++count), encoder,
                     fmt::format("-map_metadata:s:{}", count), fmt::format("1:s:{}", stream.index)});
    if (encoder != "copy") append(options, {fmt::format("-b:{}", count), "256k"});
    // Older versions put FLAC into an MP4 only with this.
    if (stream.codec == "flac") append(options, {"-strict", "experimental"});
  }
  // Otherwise the sound would start at the key frame before the cut. It is the source's timecode that does
  // not fit.
  append(options, plan.cut_from
                      ? Arguments{"-copypriorss", "0", "-metadata", "timecode=", "-metadata:s:0", "timecode="}
                      : Arguments{"-copyts"});
  return options;
}

std::vector<std::string> changes_to_streams(const MoviePlan& plan) {
  std::vector<std::string> changes;
  if (!plan.source) return changes;
  const MovieFacts& source = plan.source->facts();
  for (const OtherStream& stream : source.others) {
    const std::string_view encoder = encoder_for(stream, plan);
    const std::string what =
        fmt::format("the {} stream ({}) of {}", stream.kind, stream.codec, plan.source->path());
    if (encoder.empty())
      changes.push_back(fmt::format("lacks {}{}", what,
                                    plan.is_retimed ? ", because --fps changes the frames' times" : ""));
    if (!encoder.empty() && encoder != "copy")
      changes.push_back(fmt::format("cannot hold {}, so that is encoded again by {}", what, encoder));
  }
  if (!source.hdr_facts.empty() && !plan.has_view && plan.format.codec && plan.format.codec->name != "h265")
    changes.push_back(fmt::format("lacks the mastering display and light levels of {}, which only h265 keeps",
                                  plan.source->path()));
  return changes;
}

}  // namespace glow
