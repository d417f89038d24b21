#include "io/jpeg/markers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/bytes.h"
#include "base/text.h"
#include "io/labels/exif.h"
#include "io/labels/icc.h"
#include "io/labels/stamp.h"

namespace glow::jpeg {
namespace {

using namespace std::literals;
using Kind = Marker::Kind;

constexpr uint8_t comment_code = 0xfe;

struct Signature {
  uint8_t code;
  std::string_view name;
};

/// In the order of Kind.
constexpr auto signatures = std::to_array<Signature>({{0xe0, "JFIF\0"sv},
                                                      {0xe1, "Exif\0\0"sv},
                                                      {0xe1, "http://ns.adobe.com/xap/1.0/\0"sv},
                                                      {0xe2, "ICC_PROFILE\0"sv},
                                                      {0xe2, "MPF\0"sv},
                                                      {0xe2, "urn:iso:std:iso:ts:21496:-1\0"sv},
                                                      {0xee, "Adobe"},
                                                      {comment_code, stamp_name},
                                                      {comment_code, ""}});

/// With no unit, Photoshop, Nuke and FFmpeg take the two densities as a pixel's width and height.
void read_density(std::string_view jfif, Part& part) {
  const uint32_t unit = number_at(jfif, 2, 1);
  const double across = number_at(jfif, 3, 2);
  const double down = number_at(jfif, 5, 2);
  if (down <= across / 1000 || across <= down / 1000) return;
  part.pixel_aspect = unit == 0 ? across / down : down / across;
  if (unit == 1 || unit == 2) part.metadata.dpi = unit == 1 ? across : 2.54 * across;
}

Marker density_marker(const Part& part) {
  const auto whole = [](double value) {
    return bytes_of(static_cast<uint32_t>(std::clamp(std::round(value), 1.0, 65535.0)), 2);
  };
  std::string density = "\0"s + whole(1) + whole(1);
  if (const auto dpi = part.metadata.dpi) density = "\1" + whole(*dpi) + whole(*dpi);
  if (part.pixel_aspect != 1) {
    const double height = std::floor(10'000 / std::max(part.pixel_aspect, 1.0));
    density = "\0"s + whole(height * part.pixel_aspect) + whole(height);
  }
  return Marker::of(Kind::jfif, "\1\1" + density + "\0\0"s);
}

}  // namespace

Kind Marker::kind() const {
  const auto* found = std::ranges::find_if(
      signatures, [&](const Signature& s) { return s.code == code && data.starts_with(s.name); });
  return static_cast<Kind>(found - signatures.begin());
}

std::string_view Marker::content() const {
  return std::string_view(data).substr(
      kind() == Kind::other ? 0 : signatures.at(static_cast<size_t>(kind())).name.size());
}

Marker Marker::of(Kind kind, std::string_view content) {
  const auto& [code, name] = signatures.at(static_cast<size_t>(kind));
  return {code, std::string(name).append(content)};
}

Layout layout_of(std::string_view file) {
  constexpr uint8_t end_of_image = 0xd9;
  constexpr uint8_t start_of_scan = 0xda;
  Layout layout;
  for (size_t at = file.find('\xff'); at < file.size() - 1; at = file.find('\xff', at)) {
    const auto code = static_cast<uint8_t>(file[++at]);
    if (code == end_of_image) {
      layout.end = at + 1;
      break;
    }
    // Padding, a 0xff within the pixels, a restart or the start of the image. None of them has a length.
    if (code == 0xff || code < 0xc0 || (code >= 0xd0 && code < end_of_image)) continue;
    const size_t length = std::max(number_at(file, at + 1, 2), 2U);
    if (at + 1 + length > file.size()) break;
    if (code >> 4 == 0xe || code == comment_code)
      layout.markers.push_back({code, std::string(file.substr(at + 3, length - 2)), at + 3});
    if (code == start_of_scan) ++layout.scans;
    at += 1 + length;
  }
  return layout;
}

void read_markers(const std::vector<Marker>& markers, Part& part) {
  Metadata& metadata = part.metadata;
  std::map<uint32_t, std::string_view> profile_pieces;
  std::string comments;
  for (const Marker& marker : markers) {
    const std::string_view content = marker.content();
    switch (marker.kind()) {
      case Kind::jfif: read_density(content, part); break;
      case Kind::xmp: metadata.xmp = metadata.xmp.empty() ? content : metadata.xmp; break;
      case Kind::profile:
        profile_pieces[number_at(content, 0, 1)] = content.substr(std::min<size_t>(2, content.size()));
        break;
      case Kind::stamp: metadata.stamp = stamp_in(marker.data); break;
      case Kind::comment: comments.append(content.substr(0, content.find('\0'))) += '\n'; break;
      default: break;
    }
  }
  if (!trim(comments).empty()) metadata.text["Comment"] = to_utf8(trim(comments));

  std::string profile;
  for (const auto& [number, piece] : profile_pieces) profile += piece;
  part.colour_space = srgb_space();
  part.colour_space_assumed = true;
  read_profile(std::move(profile), part);
  if (const auto exif = std::ranges::find(markers, Kind::exif, &Marker::kind); exif != markers.end())
    read_exif(exif->content(), part);
  // The format's own convention, and so no guess.
  part.colour_space_assumed = false;
}

std::vector<Marker> markers_for(const Part& part) {
  std::vector<Marker> markers{density_marker(part)};
  if (const std::string exif = exif_for(part, {.text = true}); !exif.empty())
    markers.push_back(Marker::of(Kind::exif, exif));
  if (!part.metadata.xmp.empty()) markers.push_back(Marker::of(Kind::xmp, part.metadata.xmp));

  constexpr size_t piece = longest_marker - 14;
  const std::string profile = profile_for(part);
  const size_t count = (profile.size() + piece - 1) / piece;
  for (size_t i = 0; i < count; ++i)
    markers.push_back(Marker::of(Kind::profile,
                                 bytes_of(i + 1, 1) + bytes_of(count, 1) + profile.substr(i * piece, piece)));
  return markers;
}

}  // namespace glow::jpeg
