#include "movie/movie_format.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/parse.h"
#include "base/text.h"
#include "movie/movie.h"

namespace glow {
namespace {

constexpr auto codecs = std::to_array<VideoCodec>({{"h264", "h264", ".mp4,.m4v,.mov,.mkv", 51, 14, 10, false},
                                                   {"h265", "hevc", ".mp4,.m4v,.mov,.mkv", 51, 14, 12, false},
                                                   {"prores", "prores", ".mov,.mkv", 5, 3, 10, true},
                                                   {"vp9", "vp9", ".webm,.mkv,.mp4,.m4v", 63, 14, 12, true},
                                                   {"ffv1", "ffv1", ".mkv,.mov", 0, 0, 16, true}});
const auto& [h264, h265, prores, vp9, ffv1] = codecs;

/// ProRes's QUALITY is its profile. From this one on they are 4:4:4, and hold alpha.
constexpr int prores_4444 = 4;

const VideoCodec& usual_codec(const std::string& extension, const MovieWishes& wishes) {
  const MovieFacts* source = wishes.source;
  for (const VideoCodec& codec : codecs) {
    const bool holds_it =
        is_listed(codec.extensions, extension) && (codec.holds_alpha || !wishes.needs_alpha);
    // Whoever makes an MP4 of a WebM wants one that plays where that does not.
    const bool is_unusual =
        &codec == &vp9 && source && source->container != "mov" && is_listed(".mp4,.m4v", extension);
    if (source && codec.own_name == source->codec && holds_it && !is_unusual) return codec;
  }
  if (extension == ".webm") return vp9;
  // A source in RGB is a lossless one.
  const bool wants_more = wishes.needs_alpha || (source && source->coding.matrix == Coding::rgb);
  if (wants_more && extension == ".mov") return prores;
  if (wants_more && extension == ".mkv") return ffv1;
  return source && source->tags.space().curve.is_hdr() ? h265 : h264;
}

int usual_profile(const MovieWishes& wishes) {
  const auto names = split("Proxy,LT,Standard,HQ,4444,XQ", ',');
  const bool has_own = wishes.source && wishes.source->codec == prores.own_name;
  const auto own = has_own ? std::ranges::find(names, wishes.source->profile) : names.end();
  const int profile = own == names.end() ? prores.usual_quality : static_cast<int>(own - names.begin());
  const bool has_all_colour = wishes.source && wishes.source->coding.shift_x == 0;
  return std::max(profile, wishes.needs_alpha || has_all_colour ? prores_4444 : 0);
}

int bits_for(const VideoCodec& codec, const MovieWishes& wishes) {
  const int deep = &codec == &ffv1 ? 16 : 10;
  int bits = wishes.source_type == SampleType::uint8 || &codec == &h264 || &codec == &vp9 ? 8 : deep;
  if (wishes.source) bits = wishes.source->coding.bits;
  if (wishes.type == SampleType::uint8) bits = 8;
  if (wishes.type == SampleType::uint16 && bits == 8) bits = deep;
  return &codec == &prores ? 10 : std::min(bits, codec.most_bits);
}

Coding coding_for(const VideoCodec& codec, int quality, const std::string& extension,
                  const MovieWishes& wishes) {
  const MovieFacts* source = wishes.source;
  const bool is_own_codec = source && source->codec == codec.own_name;
  Coding coding = source ? source->coding : Coding{};
  if (&codec != &ffv1 && coding.matrix == Coding::rgb) {
    const bool is_wide = source && source->tags.space().curve.is_hdr();
    coding = {.matrix = is_wide ? Coding::rec2020 : Coding::rec709, .is_full_range = false};
  }
  coding.bits = bits_for(codec, wishes);
  const bool has_room = codec.holds_alpha && (&codec != &prores || quality >= prores_4444) &&
                        (&codec != &vp9 || is_listed(".webm,.mkv", extension));
  coding.has_alpha = has_room && (wishes.needs_alpha || (wishes.has_alpha && is_own_codec));

  if (&codec == &prores) {
    coding.is_full_range = false;
    coding.shift_x = quality < prores_4444 ? 1 : 0;
    coding.shift_y = 0;
  } else if (&codec != &ffv1 && (!is_own_codec || coding.has_alpha)) {
    // What every player can show, and the only layout in which VP9 has alpha.
    coding.shift_x = coding.shift_y = 1;
    if (coding.has_alpha && wishes.type == SampleType::uint16)
      fail_usage("--type: vp9 holds alpha only in 8 bits; add --alpha opaque");
    if (coding.has_alpha) coding.bits = 8;
  }
  return coding;
}

MovieFormat video_format(const std::string& path, const MovieWishes& wishes) {
  const std::string extension = extension_of(path);
  const VideoCodec& codec = wishes.codec ? *wishes.codec->codec : usual_codec(extension, wishes);
  if (!is_listed(codec.extensions, extension))
    fail_usage("--codec: {} cannot hold {}; that goes in {}", path, codec.name,
               fmt::join(split(codec.extensions, ','), " or "));
  MovieFormat movie{.muxer = "mp4",
                    .codec = &codec,
                    .quality = &codec == &prores ? usual_profile(wishes) : codec.usual_quality};
  if (wishes.codec) movie.quality = wishes.codec->quality.value_or(movie.quality);
  movie.coding = coding_for(codec, movie.quality, extension, wishes);
  movie.format = {.name = codec.name, .plugin = video_plugin, .longest_side = 16'384};
  if (extension == ".mov") movie.muxer = "mov";
  if (extension == ".mkv") movie.muxer = "matroska";
  if (extension == ".webm") movie.muxer = "webm";

  movie.format.label = movie.coding.bits > 8 ? Format::Label::cicp : Format::Label::cicp_but_no_hdr;
  movie.format.holds_orientation =
      wishes.source && !wishes.source->is_animation() && is_listed("mp4,mov", movie.muxer);
  return movie;
}

MovieFormat animation_format(const std::string& path, const MovieWishes& wishes) {
  MovieFormat movie{*format_for(path)};
  Format& format = movie.format;
  if (format.plugin == "gif") {
    movie.muxer = "gif";
    format.label = Format::Label::none;
    format.longest_side = 65'535;
  }
  const bool is_deep =
      format.holds(SampleType::uint16) && wishes.type.value_or(wishes.source_type) == SampleType::uint16;
  movie.coding = {.bits = is_deep ? 16 : 8, .has_alpha = wishes.has_alpha || wishes.needs_alpha};
  return movie;
}

}  // namespace

CodecChoice parse_codec(std::string_view text) {
  const auto pieces = split(text, ':');
  if (pieces.size() > 2) fail_usage("'{}' is not of the form NAME or NAME:QUALITY", text);
  const VideoCodec& codec = lower(pieces[0]) == h265.own_name
                                ? h265
                                : codecs.at(parse_choice(pieces[0], "h264|h265|prores|vp9|ffv1"));
  if (pieces.size() == 1) return {&codec};
  if (codec.last_quality == 0) fail_usage("{} is lossless, and takes no quality", codec.name);
  return {&codec, parse_integer(pieces[1], 0, codec.last_quality)};
}

Ratio parse_frame_rate(std::string_view text) {
  constexpr double slowest = 0.01;
  constexpr double fastest = 1000;
  const auto halves = split(text, '/');
  Ratio rate;
  if (halves.size() == 2) {
    rate = {parse_integer(halves[0], 1, 1'000'000), parse_integer(halves[1], 1, 1'000'000)};
    if (rate.value() < slowest || rate.value() > fastest)
      fail_usage("'{}' is not from {} to {}", text, slowest, fastest);
  } else {
    const double number = parse_number(text, slowest, fastest);
    const int64_t whole = std::llround(number * 1.001);
    const bool is_ntsc = whole % 6 == 0 && std::abs(number - static_cast<double>(whole) / 1.001) < 0.005;
    rate = is_ntsc ? Ratio{1000 * whole, 1001} : Ratio{std::llround(number * 1000), 1000};
  }
  const int64_t common = std::gcd(rate.above, rate.below);
  return {rate.above / common, rate.below / common};
}

bool names_a_movie(std::string_view path) {
  return has_video_extension(path) || extension_of(path) == ".gif";
}

MovieFormat choose_movie_format(const std::string& path, const MovieWishes& wishes) {
  MovieFormat movie = has_video_extension(path) ? video_format(path, wishes) : animation_format(path, wishes);
  Format& format = movie.format;
  format.is_movie = true;
  format.holds_grey = false;
  format.alpha = movie.coding.has_alpha ? Format::Alpha::unassociated : Format::Alpha::none;
  // Only plain RGB is made in eight bits. All else is rounded once, on its way to the planes.
  format.types = {movie.coding.is_plain() ? SampleType::uint8 : SampleType::uint16};
  if (format.types[0] != movie.coding.type()) format.types.push_back(movie.coding.type());
  return movie;
}

}  // namespace glow
