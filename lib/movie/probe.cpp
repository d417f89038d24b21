#include "movie/probe.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "image/part.h"
#include "io/labels/stamp.h"
#include "movie/frame_times.h"
#include "movie/process.h"

namespace glow {
namespace {

using Json = nlohmann::json;

// ffprobe's names, in the order of H.273's codes.
constexpr std::string_view primaries_names =
    ",bt709,,,bt470m,bt470bg,smpte170m,smpte240m,film,bt2020,smpte428,smpte431,smpte432";
constexpr std::string_view transfer_names =
    ",bt709,,,bt470m,bt470bg,smpte170m,smpte240m,linear,log100,log316,iec61966-2-4,bt1361e,iec61966-2-1,"
    "bt2020-10,"
    "bt2020-12,smpte2084,smpte428,arib-std-b67";
constexpr std::string_view matrix_names =
    "gbr,bt709,,,fcc,bt470bg,smpte170m,smpte240m,ycgco,bt2020nc,bt2020c,smpte2085,chroma-derived-nc,chroma-"
    "derived-c,ictcp,ipt-c2";

int code_named(const Json& stream, const char* key, std::string_view names) {
  const auto list = split(names, ',');
  const auto found = std::ranges::find(list, stream.value(key, "unknown"));
  return found == list.end() ? ColourTags::unspecified : static_cast<int>(found - list.begin());
}

/// "30000/1001" or "4:3". Gives 1 for what is not a ratio of positive numbers.
Ratio ratio_in(const Json& object, const char* key) {
  const std::string text = object.value(key, "");
  const auto halves = split(text, text.contains(':') ? ':' : '/');
  const Ratio ratio{to_integer(halves.front()).value_or(0), to_integer(halves.back()).value_or(0)};
  return ratio.above > 0 && ratio.below > 0 ? ratio : Ratio{};
}

/// Matroska's are in capitals.
std::string tag_of(const Json& object, std::string_view name) {
  const Json tags = object.value("tags", Json::object());
  for (const auto& [key, value] : tags.items()) {
    if (lower(key) == name) return value;
  }
  return "";
}

/// Empty where there is none.
Json side_data(const Json& object, std::string_view type) {
  for (const Json& data : object.value("side_data_list", Json::array())) {
    if (data.value("side_data_type", "") == type) return data;
  }
  return Json::object();
}

/// From the signs in the top left of its display matrix, which ffprobe prints as three lines of "0000000N: A
/// B C".
int orientation_of(const Json& stream) {
  std::string text = side_data(stream, "Display Matrix").value("displaymatrix", "");
  std::ranges::replace(text, '\n', ' ');
  std::vector<double> numbers;
  for (const std::string_view word : split(text, ' ')) {
    if (const auto number = to_number(word)) numbers.push_back(*number);
  }
  if (numbers.size() != 9) return 1;
  const bool is_on_its_side = std::abs(numbers[1]) > std::abs(numbers[0]);
  const bool first_is_negative = numbers[is_on_its_side ? 1 : 0] < 0;
  const bool second_is_negative = numbers[is_on_its_side ? 3 : 4] < 0;
  constexpr std::array by_signs{1, 4, 2, 3, 5, 6, 8, 7};
  return by_signs.at((is_on_its_side ? 4 : 0) + (first_is_negative ? 2 : 0) + (second_is_negative ? 1 : 0));
}

/// `layout` is ffprobe's description of the stream's pixel format.
Coding coding_of(const Json& stream, const Json& layout, const MovieFacts& facts) {
  const auto has = [&](const char* flag) { return layout.at("flags").value(flag, 0) != 0; };
  const int depth = layout.at("components").at(0).value("bit_depth", 8);
  // VP8 and VP9 keep alpha in a stream beside their own.
  Coding coding{.bits = depth > 12 ? 16 : std::max(round_up(depth, 2), 8),
                .has_alpha = has("alpha") || tag_of(stream, "alpha_mode") == "1"};
  if (has("rgb") || has("palette")) return coding;

  const bool is_high_definition = facts.frame.width() >= 1280 || facts.frame.height() > 576;
  const int by_size = is_high_definition ? Coding::rec709 : Coding::rec601;
  const int usual = facts.tags.space().curve.is_hdr() ? Coding::rec2020 : by_size;
  const bool is_stated = facts.tags.matrix != ColourTags::unspecified && facts.tags.matrix != Coding::rgb;
  coding.matrix = is_stated ? facts.tags.matrix : usual;
  const bool is_grey = layout.at("components").size() < 3;
  coding.is_full_range = facts.tags.is_full_range.value_or(is_grey || facts.pixel_format.starts_with("yuvj"));
  // Anything but 4:2:0 and 4:2:2 is asked for as 4:4:4.
  if (layout.value("log2_chroma_w", 0) != 1) return coding;
  coding.shift_x = 1;
  coding.shift_y = layout.value("log2_chroma_h", 0);
  const std::string site = stream.value("chroma_location", "");
  coding.site_x = is_listed("center,top,bottom", site) ? 0.5 : 0;
  coding.site_y = site.starts_with("top") ? 0 : 0.5;
  return coding;
}

/// The first frame has these, whether the container or the codec holds them.
std::string hdr_facts_of(const std::string& path, const Arguments& input) {
  Arguments arguments{"-select_streams", "V:0", "-read_intervals", "%+#1", "-show_frames", "-of", "json"};
  append(arguments, input);
  Process ffprobe(path, "ffprobe", arguments);
  const std::string answer = ffprobe.read_all();
  ffprobe.finish();
  const Json frame = Json::parse(answer).value(Json::json_pointer("/frames/0"), Json::object());

  std::string text;
  const Json display = side_data(frame, "Mastering display metadata");
  const auto point = [&](const std::string& name) {
    return fmt::format("({:.0f},{:.0f})", 50'000 * ratio_in(display, (name + "_x").c_str()).value(),
                       50'000 * ratio_in(display, (name + "_y").c_str()).value());
  };
  const auto nits = [&](const char* key) {
    return display.value(key, "0/").starts_with("0/") ? 0 : 10'000 * ratio_in(display, key).value();
  };
  if (display.contains("red_x"))
    text = fmt::format(":master-display=G{}B{}R{}WP{}L({:.0f},{:.0f})", point("green"), point("blue"),
                       point("red"), point("white_point"), nits("max_luminance"), nits("min_luminance"));
  if (const Json level = side_data(frame, "Content light level metadata"); !level.empty())
    text += fmt::format(":max-cll={},{}", level.value("max_content", 0), level.value("max_average", 0));
  return text;
}

void read_picture_stream(const std::string& path, const Json& stream, const Json& layouts,
                         MovieFacts& facts) {
  facts.stream = stream.at("index");
  facts.codec = stream.value("codec_name", "unknown");
  facts.profile = stream.value("profile", "");
  facts.pixel_format = stream.value("pix_fmt", "");
  facts.field_order = stream.value("field_order", "");
  const auto layout =
      std::ranges::find(layouts, facts.pixel_format, [](const Json& one) { return one.value("name", ""); });
  if (layout == layouts.end())
    fail("{}: ffmpeg cannot decode its pictures, whose codec is {}", path, facts.codec);
  facts.frame =
      checked_window(path + ": the frame", 0, 0, stream.value("width", 0) - 1, stream.value("height", 0) - 1);
  facts.tags = {code_named(stream, "color_primaries", primaries_names),
                code_named(stream, "color_transfer", transfer_names),
                code_named(stream, "color_space", matrix_names)};
  if (const std::string range = stream.value("color_range", ""); is_listed("tv,pc", range))
    facts.tags.is_full_range = range == "pc";
  facts.coding = coding_of(stream, *layout, facts);
  if (!is_known_matrix(facts.coding.matrix))
    fail("{}: its matrix is {}; glowtool knows those of Rec. 601, 709 and 2020", path,
         stream.value("color_space", ""));
  facts.pixel_aspect = ratio_in(stream, "sample_aspect_ratio");
  facts.orientation = orientation_of(stream);
  facts.timing.tick = ratio_in(stream, "time_base");
  facts.frames_a_second =
      ratio_in(stream, stream.value("avg_frame_rate", "0/0") == "0/0" ? "r_frame_rate" : "avg_frame_rate");
  facts.has_container_crop = !side_data(stream, "Frame Cropping").empty();
  facts.stamp = stamp_in(tag_of(stream, "encoder"));
}

}  // namespace

MovieFacts probe(const std::string& path, std::string_view container) {
  const Arguments input = local_input(path, container);
  Arguments arguments{"-show_streams", "-show_format", "-show_pixel_formats", "-of", "json=compact=1"};
  append(arguments, input);
  // Both at once, because most of their time goes to starting.
  Process ffprobe(path, "ffprobe", arguments);
  PacketList packets(path, input);
  const std::string answer = ffprobe.read_all();
  ffprobe.finish();
  const Json json = Json::parse(answer);

  MovieFacts facts{.container = std::string(container)};
  const Json& streams = json.at("streams");
  const auto pictures = std::ranges::find_if(streams, [](const Json& stream) {
    return stream.value("codec_type", "") == "video" &&
           stream.at("disposition").value("attached_pic", 0) == 0;
  });
  if (pictures == streams.end()) fail("{}: holds no pictures", path);
  packets.read(facts.container);
  read_picture_stream(path, *pictures, json.at("pixel_formats"), facts);
  const int64_t length = container == "mov" ? pictures->value("duration_ts", int64_t{0}) : 0;
  packets.settle_times(facts, length);
  if (facts.tags.space().curve.is_hdr()) facts.hdr_facts = hdr_facts_of(path, input);

  for (const Json& stream : streams) {
    // A track of timecode or of chapters is made again from their tags.
    if (&stream != &*pictures && (stream.value("codec_type", "") != "data" ||
                                  !is_listed("tmcd,text", stream.value("codec_tag_string", "unknown"))))
      facts.others.push_back(
          {stream.at("index"), stream.value("codec_type", "data"), stream.value("codec_name", "unknown")});
  }
  const Json tags = json.at("format").value("tags", Json::object());
  for (const auto& [key, value] : tags.items())
    facts.has_custom_tags = facts.has_custom_tags || key.contains('.');
  return facts;
}

}  // namespace glow
