#include "io/format.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "image/part.h"

namespace glow {

std::span<const Format> formats() {
  using enum SampleType;
  using enum Format::Alpha;
  using Label = Format::Label;
  constexpr int any = limits::side;
  // clang-format off
  static const std::vector<Format> all{
      // name, plugin, extensions, types, alpha, label, longest side, holds grey, holds orientation, codecs
      {"EXR", "openexr", ".exr,.sxr,.mxr", {half, float32}, associated, Label::header, any, true, false,
       {{"zip", true, 1, 9}, {"zips", true, 1, 9}, {"none"}, {"rle"}, {"piz"}, {"htj2k32"}, {"htj2k256"},
        {"pxr24", false}, {"b44", false}, {"b44a", false}, {"dwaa", false, 1, 10'000}, {"dwab", false, 1, 10'000}}},
      {"PNG", "png", ".png,.apng", {uint8, uint16}, unassociated, Label::profile_or_cicp, any, true, false,
       {{"zip", true, 1, 9}, {"none"}}},
      {"TIFF", "tiff", ".tif,.tiff", {float32, half, uint8, uint16}, either, Label::profile, any, true, true,
       {{"zip", true, 1, 9}, {"lzw"}, {"packbits"}, {"none"}}},
      {"JPEG", "jpeg", ".jpg,.jpeg", {uint8}, none, Label::profile, 65'500, true, true, {{"jpeg", false, 1, 100}}},
      {"WebP", "webp", ".webp", {uint8}, unassociated, Label::profile, 16'383, false, false,
       {{"lossless", true, 0, 100}, {"webp", false, 1, 100}}},
      {"Radiance HDR", "hdr", ".hdr,.rgbe", {float32}, none, Label::header, any, false, false, {{"rle"}}},
      {"DPX", "dpx", ".dpx", {uint16, uint8}, associated, Label::dpx_code, any, true, false, {{"none"}}},
      {"TGA", "targa", ".tga", {uint8}, unassociated, Label::none, 65'535, true, false, {{"rle"}, {"none"}}},
      {"GIF", "gif", ".gif", {}, unassociated},
  };
  // clang-format on
  return all;
}

bool Format::holds(SampleType type) const { return std::ranges::contains(types, type); }

const Codec* Format::find_codec(std::string_view codec) const {
  const auto found = std::ranges::find(codecs, codec, &Codec::name);
  return found == codecs.end() ? nullptr : &*found;
}

bool Format::can_label(const ColourSpace& space) const {
  if (space.needs_ocio()) return is_exr();
  const Curve& curve = space.curve;
  const bool has_profile = space.suits_a_profile() || !space.profile.empty();
  switch (label) {
    case Label::none: return alike(space, srgb_space());
    case Label::header: return is_exr() || space.is_linear();
    case Label::profile: return has_profile;
    case Label::profile_or_cicp: return has_profile || cicp_of(space);
    case Label::cicp: return cicp_of(space).has_value();
    case Label::cicp_but_no_hdr: return cicp_of(space) && !curve.is_hdr();
    default:
      if (curve.is_hdr()) return alike(space.gamut(), known_colour_space("lin_rec2020")->gamut());
      return curve.kind <= Curve::Kind::cineon && curve.is_full_range() &&
             alike(space.gamut(), rec709_primaries);
  }
}

const Format& format_named(std::string_view plugin) {
  return *std::ranges::find(formats(), plugin, &Format::plugin);
}

std::string extension_of(std::string_view path) {
  return lower(std::filesystem::path(path).extension().string());
}

bool has_video_extension(std::string_view path) {
  return is_listed(".mp4,.m4v,.mov,.mkv,.webm", extension_of(path));
}

const Format* format_for(std::string_view path) {
  const std::string extension = extension_of(path);
  for (const Format& format : formats()) {
    if (is_listed(format.extensions, extension)) return &format;
  }
  return nullptr;
}

const Format& output_format_for(std::string_view path) {
  if (const Format* format = format_for(path); format && !format->types.empty()) return *format;
  std::vector<std::string> extensions;
  for (const Format& format : formats()) {
    if (!format.types.empty()) extensions.emplace_back(split(format.extensions, ',')[0]);
  }
  fail_usage(
      "{}: the extension names no format that can be written; use one of {}, or for a movie .mp4, .mov, "
      ".mkv, .webm or .gif",
      path, list_names(extensions));
}

Compression parse_compression(std::string_view text) {
  const auto pieces = split(text, ':');
  Compression compression{lower(pieces[0])};
  if (pieces.size() > 1) compression.level = to_integer(pieces[1]);
  if (pieces.size() != (compression.level ? 2U : 1U))
    fail_usage("'{}' is not of the form NAME or NAME:LEVEL", text);
  return compression;
}

}  // namespace glow
