#include "io/format.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"

namespace glow {

std::span<const Format> formats() {
  using enum SampleType;
  using enum Format::Alpha;
  // clang-format off
  static const std::vector<Format> all{
      // name, plugin, extensions, types, alpha, holds grey, holds orientation, codecs
      {"EXR", "openexr", ".exr,.sxr,.mxr", {half, float32}, associated, true, false,
       {{"zip", true, 1, 9}, {"zips", true, 1, 9}, {"none"}, {"rle"}, {"piz"}, {"htj2k32"}, {"htj2k256"},
        {"pxr24", false}, {"b44", false}, {"b44a", false}, {"dwaa", false, 1, 10'000}, {"dwab", false, 1, 10'000}}},
      {"PNG", "png", ".png", {uint8, uint16}, unassociated, true, false, {{"zip", true, 1, 9}, {"none"}}},
      {"TIFF", "tiff", ".tif,.tiff", {float32, half, uint8, uint16}, either, true, true,
       {{"zip", true, 1, 9}, {"lzw"}, {"packbits"}, {"none"}}},
      {"JPEG", "jpeg", ".jpg,.jpeg", {uint8}, none, true, true, {{"jpeg", false, 1, 100}}},
      {"WebP", "webp", ".webp", {uint8}, unassociated, false, false, {{"lossless", true, 0, 100}, {"webp", false, 1, 100}}},
      {"Radiance HDR", "hdr", ".hdr,.rgbe", {float32}, none, false, false, {{"rle"}}},
      {"DPX", "dpx", ".dpx", {uint16, uint8}, associated, true, false, {{"none"}}},
      {"TGA", "targa", ".tga", {uint8}, unassociated, true, false, {{"rle"}, {"none"}}},
  };
  // clang-format on
  return all;
}

bool Format::holds(SampleType type) const { return std::ranges::count(types, type) > 0; }

const Codec* Format::find_codec(std::string_view codec) const {
  const auto found = std::ranges::find(codecs, codec, &Codec::name);
  return found == codecs.end() ? nullptr : &*found;
}

const Format& exr_format() { return formats().front(); }

const Format* format_for(std::string_view path) {
  const std::string extension = lower(std::filesystem::path(path).extension().string());
  for (const Format& format : formats()) {
    if (std::ranges::count(split(format.extensions, ','), extension) > 0) return &format;
  }
  return nullptr;
}

const Format& output_format_for(std::string_view path) {
  if (const Format* format = format_for(path)) return *format;
  std::vector<std::string> extensions;
  for (const Format& format : formats()) extensions.emplace_back(split(format.extensions, ',')[0]);
  fail_usage("{}: the extension names no format that can be written; use one of {}", path,
             list_names(extensions));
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
